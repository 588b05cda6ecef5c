//! All that a pass holds between two epochs, and its form as a note.

use std::ops::Range;

use itertools::Itertools;

use super::bucket::Format;
use crate::runtime::Note;

/// Some layers, and for each entry before them its trace through the layers before.
pub type Traces = (Range<usize>, Vec<u64>);

pub struct LiveLayer {
    /// The layers that come next. The buckets were made for them.
    pub epoch: Range<usize>,
    pub format: Format,
    /// By bucket, what each thread has put there.
    pub buckets: Vec<Vec<Vec<u64>>>,
    /// The most bits in a coefficient, and the most coefficients up to the last that is not zero.
    pub bits: usize,
    pub coefficients: usize,
    pub history: Vec<Traces>,
    /// Each layer at which the states were half as many again as at the last such, and their number.
    pub records: Vec<(usize, usize)>,
}

impl LiveLayer {
    /// The one state before any variable is decided.
    pub fn first(epoch: Range<usize>, format: Format) -> LiveLayer {
        let entry = [vec![0; format.head()], vec![1; format.coefficients]].concat();
        LiveLayer {
            epoch,
            format,
            buckets: vec![vec![entry]],
            bits: 1,
            coefficients: format.coefficients,
            history: Vec::new(),
            records: vec![(0, 1)],
        }
    }

    /// Whether no layer is left, or no state.
    pub fn is_finished(&self) -> bool {
        self.epoch.is_empty() || self.buckets.iter().flatten().all(Vec::is_empty)
    }

    /// Gives `write` four short lists, then the traces and the entries as they lie in memory.
    pub fn as_note(&self, write: impl FnOnce(&[&[u64]])) {
        let LiveLayer { epoch, format, bits, coefficients, .. } = self;
        let most_cost = format.most_cost.unwrap_or(0) as u64;
        let sizes = [epoch.start, epoch.end, format.coefficients, format.limbs, *bits, *coefficients];
        let short_lists = [
            [most_cost].into_iter().chain(words(sizes)).collect(),
            words(self.records.iter().flat_map(|&(layer, states)| [layer, states])),
            words(self.history.iter().flat_map(|(layers, _)| [layers.start, layers.end])),
            words(self.buckets.iter().map(Vec::len)),
        ];
        let traces = self.history.iter().map(|(_, traces)| traces);
        let lists = short_lists.iter().chain(traces).chain(self.buckets.iter().flatten());
        write(&lists.map(Vec::as_slice).collect_vec());
    }

    /// `wanted` is the format that the pass would begin with. A note that kept dearer states serves too, since they
    /// are dropped at the next layer; one that kept fewer does not.
    pub fn from_note(note: Note, wanted: Format) -> Option<LiveLayer> {
        let mut lists = note.into_iter();
        let (head, records, ranges, chunks) = lists.next_tuple()?;
        let (&most_cost, sizes) = head.split_first()?;
        if wanted.most_cost > Some(most_cost as i64) {
            return None;
        }
        let numbers = |words: &[u64]| words.iter().map(|&word| word as usize).collect_vec().into_iter();
        let (start, end, format_coefficients, limbs, bits, coefficients) = numbers(sizes).collect_tuple()?;
        let traced = |(start, end)| Some((start..end, lists.next()?));
        let history = numbers(&ranges).tuples().map(traced).collect::<Option<_>>()?;
        Some(LiveLayer {
            epoch: start..end,
            format: Format { coefficients: format_coefficients, limbs, ..wanted },
            buckets: numbers(&chunks).map(|chunks| lists.by_ref().take(chunks).collect()).collect(),
            bits,
            coefficients,
            history,
            records: numbers(&records).tuples().collect(),
        })
    }
}

fn words(numbers: impl IntoIterator<Item = usize>) -> Vec<u64> {
    numbers.into_iter().map(|number| number as u64).collect()
}
