//! One pass of the dynamic program over all the layers, keeping only the live states.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use num_bigint::BigUint;

use super::bucket::Format;
use super::compile::too_wide;
use super::epoch::{Epoch, TRACE_BITS, choice_bits};
use super::forecast::Forecaster;
use super::program::{Mask, Program};
use crate::error::Result;
use crate::logic::Variable;
use crate::logic::bits::Bits;
use crate::runtime::Context;

/// While the states multiply, epochs are short, so that the forecast and the buckets keep up.
const GROWING_TRACE_BITS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Semiring {
    /// The number of placements of each weight.
    Polynomial,
    /// The least weight, if it is at most this, and the number of placements that have it.
    LeastAndCount(i64),
    /// The least weight, if it is at most this, and a placement that has it.
    LeastAndPlacement(i64),
}

#[derive(Default)]
pub struct Outcome {
    /// By weight, if there are any placements.
    pub counts: Vec<(i64, BigUint)>,
    pub best: Option<(i64, Vec<Variable>)>,
    /// Whether a beam dropped states.
    pub is_truncated: bool,
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub program: &'a Program,
    pub semiring: Semiring,
    /// Keeps only so many of the cheapest states of each layer: a beam search, which proves nothing.
    pub beam: Option<usize>,
    /// How many passes like it are to come, this one included.
    pub repeats: usize,
    pub context: Context<'a>,
}

impl Pass<'_> {
    pub async fn run(self) -> Result<Outcome> {
        let Pass { program, semiring, context, .. } = self;
        let (most_cost, has_trace) = match semiring {
            Semiring::Polynomial => (None, false),
            Semiring::LeastAndCount(most) => (Some(most), false),
            Semiring::LeastAndPlacement(most) => (Some(most), true),
        };
        if program.is_refuted || most_cost.is_some_and(|most| most < 0) {
            return Ok(Outcome::default());
        }
        let coefficients = usize::from(!has_trace);
        let mut format = Format {
            key_words: program.words.next_power_of_two(),
            most_cost,
            has_trace,
            coefficients,
            limbs: 1,
        };
        // By bucket, what each thread has put there.
        let mut buckets = vec![vec![[vec![0; format.head()], vec![1; coefficients]].concat()]];
        let (mut epoch, mut bits, mut coefficients) =
            (self.epoch(0, GROWING_TRACE_BITS, 0.0).0, 1, coefficients);
        let (mut history, mut is_truncated, mut forecast) = (
            Vec::new(),
            false,
            Forecaster::new(program, self.beam.is_none().then_some(self.repeats), context),
        );
        while !epoch.is_empty() {
            let sizes = buckets
                .iter()
                .map(|chunks| chunks.iter().map(Vec::len).sum::<usize>() / format.words())
                .collect_vec();
            let (states, layers) = (sizes.iter().sum::<usize>(), &program.layers[epoch.clone()]);
            if states == 0 {
                return Ok(Outcome { is_truncated, ..Outcome::default() });
            }
            // A new coefficient is a sum of old ones: at most one for each entry of its bucket and run of choices.
            let largest = sizes.iter().max().map_or(0, |size| size.next_power_of_two().ilog2());
            let mut next = Format {
                limbs: (bits + (largest + layers.iter().map(choice_bits).sum::<u32>()) as usize).div_ceil(64),
                coefficients,
                ..format
            };
            if has_trace {
                next = format;
            } else if semiring == Semiring::Polynomial {
                let heaviest = layers
                    .iter()
                    .map(|layer| layer.choices.iter().map(|choice| choice.weight).max().unwrap_or(0));
                next.coefficients += heaviest.sum::<i64>() as usize;
            }
            let kept =
                history.iter().map(|(_, traces): &(Range<usize>, Vec<u64>)| 8 * traces.len()).sum::<usize>();
            let needed = forecast.revise(epoch.start, states, next, kept)?;
            let traced = history
                .last()
                .map(|(traced, _)| program.layers[traced.clone()].iter().map(choice_bits).sum::<u32>());
            let traced =
                traced.filter(|traced| traced + layers.iter().map(choice_bits).sum::<u32>() <= TRACE_BITS);
            match history.last_mut().filter(|_| traced.is_some()) {
                Some((traced, _)) => traced.end = epoch.end,
                None => history.extend(has_trace.then(|| (epoch.clone(), renumber(&mut buckets, format)))),
            }
            let count = if self.beam.is_some() {
                1
            } else {
                (states * next.words() / context.config.bucket_words).next_power_of_two()
            };
            let is_growing = forecast.is_growing();
            let stable_share =
                if count == 1 { 0.0 } else { 0.05 + (count as f64).ln() / (states as f64).ln() };
            let (following, stable) =
                self.epoch(epoch.end, if is_growing { GROWING_TRACE_BITS } else { TRACE_BITS }, stable_share);
            let step = Epoch {
                program,
                layers,
                beam: self.beam,
                from: format,
                to: next,
                trace_shift: TRACE_BITS + traced.unwrap_or(0),
                stable,
                count,
                needed,
                context,
            };
            let outputs = step.run(buckets, states, kept).await?;
            bits = outputs.iter().map(|output| output.bits).max().unwrap_or(0).max(1);
            coefficients = outputs.iter().map(|output| output.coefficients).max().unwrap_or(0);
            is_truncated |= outputs.iter().any(|output| output.is_truncated);
            context.count("states", outputs.iter().map(|output| output.states as u64).sum());
            context.control.stats().peak(context.stage, "widest layer", states as u64);
            context.control.stats().peak(context.stage, "buckets", count as u64);
            buckets = vec![Vec::new(); count];
            for output in outputs {
                buckets.iter_mut().zip(output.buckets).for_each(|(chunks, chunk)| chunks.push(chunk));
            }
            (epoch, format) = (following, next);
        }
        if program.partitions.iter().any(|field| field.has_overflowed.load(Relaxed)) {
            return Err(too_wide());
        }
        let entries =
            buckets.iter().flatten().flat_map(|chunk| chunk.chunks_exact(format.words())).collect_vec();
        Ok(Outcome { is_truncated, ..self.conclude(&entries, format, &history) })
    }

    /// The layers from `start` that fit a trace and leave this share of a state's information stable, and a mask
    /// of the stable bits.
    fn epoch(self, start: usize, trace_bits: u32, stable_share: f64) -> (Range<usize>, Mask) {
        let (layers, mut written, mut bits) = (&self.program.layers, Mask::EMPTY, 0);
        let mut end = start;
        for layer in &layers[start..] {
            let mut more = written.clone();
            more.add(&layer.written);
            bits += choice_bits(layer).max(1);
            let is_stable =
                stable_share == 0.0 || more.count() as f64 <= (1.0 - stable_share) * layer.information as f64;
            if end > start && (bits > trace_bits || !is_stable) {
                break;
            }
            (written, end) = (more, end + 1);
        }
        written.words_mut().iter_mut().for_each(|word| *word = !*word);
        (start..end, written)
    }

    /// Every state after the last layer is a solution.
    fn conclude(self, entries: &[&[u64]], format: Format, history: &[(Range<usize>, Vec<u64>)]) -> Outcome {
        let cost = |entry: &[u64]| format.most_cost.map_or(0, |_| entry[format.key_words] as i64);
        let cheapest = entries.iter().min_set_by_key(|entry| cost(entry));
        let Some(first) = cheapest.first() else { return Outcome::default() };
        let number = |limbs: &[u64]| {
            BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect_vec())
        };
        let counts = (0..format.coefficients).map(|power| {
            let at = format.head() + power * format.limbs;
            (
                cost(first) + power as i64,
                cheapest.iter().map(|entry| number(&entry[at..][..format.limbs])).sum(),
            )
        });
        let (mut trace, mut ones) = (first[format.head() - 1], Vec::new());
        for (layers, traces) in history.iter().rev() {
            let mut choices = trace >> TRACE_BITS;
            for layer in &self.program.layers[layers.clone()] {
                ones.extend(&layer.choices[choices as usize & ((1 << choice_bits(layer)) - 1)].ones);
                choices >>= choice_bits(layer);
            }
            trace = traces[trace as u32 as usize];
        }
        let counts = counts.filter(|(_, count)| *count != BigUint::ZERO).collect();
        Outcome { counts, best: Some((cost(first), ones)), is_truncated: false }
    }
}

/// Puts each entry's number in the place of its trace, and gives the traces.
fn renumber(buckets: &mut [Vec<Vec<u64>>], format: Format) -> Vec<u64> {
    let entries = buckets.iter_mut().flatten().flat_map(|chunk| chunk.chunks_exact_mut(format.words()));
    let mut traces = (0..)
        .zip(entries)
        .map(|(number, entry)| std::mem::replace(&mut entry[format.head() - 1], number))
        .collect_vec();
    traces.shrink_to_fit();
    traces
}
