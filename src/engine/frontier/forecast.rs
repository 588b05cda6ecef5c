//! Foresees the work and memory of a pass from its states so far.
//!
//! The logarithm of a layer's states is taken to be in proportion to `live_key_parts`, the number of nodes and slots
//! in its key. Under local rules that is soon right, since the states stop growing after a few rows. Where many
//! constraints reach across the board they go on growing, so the recent growth is taken to happen once more. Some local
//! rules outgrow each forecast too, and then the last error is taken to happen twice more.

use super::bucket::Format;
use super::epoch::{choice_bits, state_ticks};
use super::live::LiveLayer;
use super::program::{Layer, Program};
use crate::error::Result;
use crate::runtime::{Context, Outlook, Ticks};

/// The bytes that are asked for are so many times those foreseen, since too low a figure would waste a run.
const MEMORY_MARGIN: f64 = 3.0;

/// Where the rules are not local, forecasts have been found to fall short by about this factor.
pub const DISTRUST: Ticks = 8;

pub struct Forecaster<'a> {
    program: &'a Program,
    /// How many such passes are to come, unless this is a beam search, which makes no forecast.
    repeats: Option<usize>,
    context: Context<'a>,
    is_growing: bool,
    /// The layer of the last forecast, and the bytes that it came to.
    last: (usize, f64),
    /// The logarithm of the states for each live key part, as the last forecast took it.
    last_rate: Option<f64>,
}

impl<'a> Forecaster<'a> {
    pub fn new(program: &'a Program, repeats: Option<usize>, context: Context<'a>) -> Forecaster<'a> {
        Forecaster { program, repeats, context, is_growing: true, last: (0, 0.0), last_rate: None }
    }

    pub fn is_growing(&self) -> bool {
        self.is_growing
    }

    /// Tells the portfolio, and gives the bytes that should do for the pass. Fails if that is clearly too many.
    /// `kept` is the bytes of the traces so far.
    pub fn revise(
        &mut self,
        live: &mut LiveLayer,
        states: usize,
        format: Format,
        kept: usize,
    ) -> Result<f64> {
        let (program, context, layers) = (self.program, self.context, &self.program.layers[..]);
        let (done, records) = (live.epoch.start, &mut live.records);
        if 2 * states > 3 * records[records.len() - 1].1 {
            records.push((done, states));
        }
        let (record_layer, record_states) = records[records.len() - 1];
        self.is_growing = record_layer == done;
        let is_due = done > 0 && (self.is_growing() || 128 * (done - self.last.0) >= layers.len());
        let Some(repeats) = self.repeats.filter(|_| is_due) else { return Ok(self.last.1) };

        let earlier = records.iter().rfind(|&&(layer, _)| 3 * layer <= 2 * done).map_or(1, |record| record.1);
        let growth = if program.is_local { 1.0 } else { record_states as f64 / earlier as f64 };
        let key_parts = layers[done - 1].live_key_parts.max(1) as f64;
        let rate = (states as f64).ln() / key_parts;
        let foreseen = self.last_rate.replace(rate).map_or(states as f64, |rate| (rate * key_parts).exp());
        let surprise =
            if self.is_growing && program.is_local { (states as f64 / foreseen).max(1.0) } else { 1.0 };
        let width = |layer: &Layer| (growth * (rate * layer.live_key_parts as f64).exp()).min(1e18);
        let ticks = |layer: &Layer| state_ticks(program, layer, format) as f64;
        let (mut rest, mut traces, mut widest) = (0.0, 0.0, 0f64);
        for layer in &layers[done..] {
            let width = width(layer);
            rest += width * ticks(layer);
            traces += width * f64::from(choice_bits(layer)) / 3.0;
            widest = widest.max(width);
        }
        let whole = rest + layers[..done].iter().map(|layer| width(layer) * ticks(layer)).sum::<f64>();
        let remaining = (surprise.powi(2) * (rest + whole * (repeats - 1) as f64)) as Ticks;
        let entries = widest * 24.0 * format.words() as f64;
        let bytes = entries + if format.has_trace { traces + kept as f64 } else { 0.0 };
        self.last = (done, MEMORY_MARGIN * bytes);

        context.report(Outlook::Forecast(remaining.saturating_mul(if program.is_local {
            1
        } else {
            DISTRUST
        })));
        let is_steady = done - record_layer >= (done / 4).max(8);
        if is_steady {
            context.control.report_share(1.0 - rest / whole);
        }
        if states >= 64 * context.config.telling_states && bytes > 16.0 * growth * context.memory as f64 {
            return Err(context.out_of_memory(Some(self.last.1)));
        }
        Ok(self.last.1)
    }
}
