//! An *epoch*: a few layers that each bucket of states goes through by itself, on any thread and within the cache.
//!
//! A layer changes only the bits near its square, so within an epoch many bits of a key stay as they are, and
//! states that differ there can never merge. States are put in buckets by those bits. A poor choice of bits would
//! cost time, never a count: equal states in different buckets just merge later.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use super::bucket::{Advance, Format, Scratch, scatter, table};
use super::program::{Layer, Mask, Program, RestBound, at_key_width};
use crate::error::Result;
use crate::memory;
use crate::runtime::{Context, Ticks};

/// The low half of a trace numbers an entry of an earlier layer, and the high half holds the choices since.
pub const TRACE_BITS: u32 = 32;
/// The bound on the rest costs a third as much as a layer, and is asked once in so many bits of choices.
const PRUNING_BITS: u32 = 4;
/// A table of more words than this is beyond the cache, and several times slower.
const CACHED_WORDS: usize = 1 << 17;

pub struct Epoch<'a> {
    pub program: &'a Program,
    pub layers: &'a [Layer],
    pub beam: Option<usize>,
    pub from: Format,
    pub to: Format,
    /// Where the first layer's choice goes in a trace.
    pub trace_shift: u32,
    /// How to put the states in buckets for the next epoch, and in how many.
    pub stable: Mask,
    pub count: usize,
    /// The bytes that the whole pass is expected to need.
    pub needed: f64,
    pub context: Context<'a>,
}

/// What one thread made of some buckets.
#[derive(Default)]
pub struct Output {
    pub buckets: Vec<Vec<u64>>,
    /// The most bits in a coefficient, and the most coefficients up to the last that is not zero.
    pub bits: usize,
    pub coefficients: usize,
    pub states: usize,
    pub pruned: usize,
    pub is_truncated: bool,
}

pub fn choice_bits(layer: &Layer) -> u32 {
    layer.choices.len().next_power_of_two().ilog2()
}

/// The work on a state, if it has one and a half transitions.
pub fn state_ticks(program: &Program, layer: &Layer, format: Format) -> Ticks {
    (3 * transition_ticks(program, layer, format)).div_ceil(2)
        + (layer.read.len().saturating_sub(8) * layer.choices.len()) as Ticks
}

fn transition_ticks(program: &Program, layer: &Layer, format: Format) -> Ticks {
    let counters = layer.choices.first().map_or(0, |choice| choice.counters.len());
    (6 + 6 * format.key_words + format.words() + 4 * counters + 50 * program.partitions.len()) as Ticks
}

impl Epoch<'_> {
    /// Each bucket is what each thread has put in it. `kept` is the bytes that the pass holds besides.
    pub async fn run(&self, buckets: Vec<Vec<Vec<u64>>>, states: usize, kept: usize) -> Result<Vec<Output>> {
        let Epoch { program, layers, from, to, context, .. } = *self;
        context.spend(2_000 + 2_000 * layers.len() as Ticks)?;
        // With the room that a bucket has to grow.
        let bytes = |words: usize| 10 * words;
        let held = AtomicUsize::new(kept + bytes(states * from.words()));
        let buckets = buckets.into_iter().map(Mutex::new).collect_vec();
        let start = || {
            let tables = layers.iter().map(|layer| table(program, layer, states + 8)).collect_vec();
            (
                tables,
                Scratch::default(),
                Output { buckets: vec![Vec::new(); self.count], ..Output::default() },
            )
        };
        let threads = context
            .in_parallel(buckets.len(), start, |(tables, scratch, output), bucket| {
                scratch.entries.clear();
                for chunk in std::mem::take(&mut *buckets[bucket].lock().expect("no holder panics")) {
                    self.reserve(held.load(Relaxed), 8 * (chunk.len() / from.words()) * to.words())?;
                    reformat(&chunk, from, to, &mut scratch.entries);
                    held.fetch_sub(bytes(chunk.len()), Relaxed);
                }
                let threads = context.threads.min(buckets.len());
                self.advance(tables, scratch, output, &|own| {
                    self.reserve(held.load(Relaxed), threads * own)
                })?;
                output.measure(&scratch.entries, to);
                held.fetch_add(bytes(scratch.entries.len()), Relaxed);
                at_key_width!(
                    program,
                    scatter(program, &scratch.entries, to.words(), &self.stable, &mut output.buckets)
                );
                Ok(())
            })
            .await?;
        Ok(threads.into_iter().map(|(.., output)| output).collect())
    }

    fn advance(
        &self,
        tables: &mut [Box<dyn Advance + '_>],
        scratch: &mut Scratch,
        output: &mut Output,
        expect_room: &dyn Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let (format, mut trace_shift) = (self.to, self.trace_shift);
        let mut unpruned_bits = PRUNING_BITS;
        for (table, layer) in tables.iter_mut().zip(self.layers) {
            let words = scratch.entries.len();
            if words == 0 {
                break;
            }
            expect_room(scratch.bytes() + 8 * words * layer.choices.len().min(4))?;
            let [transitions, tabulating] = table.advance(scratch, format, trace_shift.min(63));
            let transitions = transitions.max(words / format.words());
            let slowness = if words > CACHED_WORDS { 3 } else { 1 } + Ticks::from(self.beam.is_some());
            self.context.spend(
                transitions as Ticks * transition_ticks(self.program, layer, format) * slowness
                    + tabulating as Ticks,
            )?;
            unpruned_bits += choice_bits(layer);
            if let (Some(rest), Some(most)) = (&layer.rest, format.most_cost)
                && unpruned_bits >= PRUNING_BITS
            {
                unpruned_bits = 0;
                self.context.spend(rest.ticks() * (scratch.entries.len() / format.words()) as Ticks)?;
                output.pruned += prune(&mut scratch.entries, rest, format, most);
            }
            (output.states, trace_shift) =
                (output.states + words / format.words(), trace_shift + choice_bits(layer));
            output.is_truncated |=
                self.beam.is_some_and(|width| truncate(&mut scratch.entries, layer, format, width));
        }
        Ok(())
    }

    /// The pass counts what it holds, since not every program counts its whole heap.
    fn reserve(&self, held: usize, more: usize) -> Result<()> {
        let bytes = memory::in_use().max(held).saturating_add(more);
        if bytes <= self.context.memory {
            return Ok(());
        }
        let others = memory::in_use().saturating_sub(held) as f64;
        Err(self.context.out_of_memory(Some(others + self.needed.max(8.0 * (held + more) as f64))))
    }
}

impl Output {
    fn measure(&mut self, entries: &[u64], format: Format) {
        let mut any = vec![0; format.words() - format.head()];
        for entry in entries.chunks_exact(format.words()).take_while(|_| !format.has_trace) {
            any.iter_mut().zip(&entry[format.head()..]).for_each(|(any, limb)| *any |= limb);
        }
        for (index, limb) in any.into_iter().enumerate().filter(|&(_, limb)| limb != 0) {
            self.bits = self.bits.max(64 * (index % format.limbs) + limb.ilog2() as usize + 1);
            self.coefficients = self.coefficients.max(index / format.limbs + 1);
        }
    }
}

/// Appends entries in a format with other numbers of coefficients and limbs. Whatever is cut off is zero.
fn reformat(entries: &[u64], from: Format, to: Format, output: &mut Vec<u64>) {
    if from == to {
        return output.extend_from_slice(entries);
    }
    let start = output.len();
    output.resize(start + entries.len() / from.words() * to.words(), 0);
    for (old, new) in entries.chunks_exact(from.words()).zip(output[start..].chunks_exact_mut(to.words())) {
        let same = if from.limbs == to.limbs { from.words().min(to.words()) } else { to.head() };
        new[..same].copy_from_slice(&old[..same]);
        for (old, new) in old[same..].chunks_exact(from.limbs).zip(new[same..].chunks_exact_mut(to.limbs)) {
            new.iter_mut().zip(old).for_each(|(new, old)| *new = *old);
        }
    }
}

/// Drops the entries that would cost more than `most` in the end, and gives their number.
fn prune(entries: &mut Vec<u64>, rest: &RestBound, format: Format, most: i64) -> usize {
    let (words, mut kept) = (format.words(), 0);
    for start in (0..entries.len()).step_by(words) {
        let (key, value) = entries[start..].split_at(format.key_words);
        if rest.total(key, value[0] as i64) <= most.saturating_mul(rest.scale) {
            entries.copy_within(start..start + words, kept);
            kept += words;
        }
    }
    let dropped = (entries.len() - kept) / words;
    entries.truncate(kept);
    dropped
}

/// Keeps the cheapest entries and, of equals, those that ask least of the rest. Says whether it dropped any.
fn truncate(entries: &mut Vec<u64>, layer: &Layer, format: Format, width: usize) -> bool {
    let is_wider = entries.len() > width * format.words();
    if is_wider {
        let demands =
            |entry: &[u64]| entry[..format.key_words].iter().map(|word| word.count_ones()).sum::<u32>();
        let cost = |entry: &[u64]| {
            let (key, cost) = (&entry[..format.key_words], entry[format.key_words] as i64);
            layer.rest.as_ref().map_or(cost, |rest| rest.total(key, cost))
        };
        let ranked = entries.chunks_exact(format.words()).map(|entry| ((cost(entry), demands(entry)), entry));
        let mut ranked = ranked.collect_vec();
        ranked.select_nth_unstable_by_key(width, |&(rank, _)| rank);
        *entries = ranked[..width].iter().map(|&(_, entry)| entry).collect_vec().concat();
    }
    is_wider
}
