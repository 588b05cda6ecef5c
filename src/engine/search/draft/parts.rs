//! Cuts a draft into parts that share no constraint, except perhaps one count of their pieces.

use itertools::Itertools;

use super::super::bits::{Bits, Wide};
use super::{Balance, Draft, MOST_BITS, Quota, union};

/// A part with fewer variables is not worth a search of its own, and joins the other small ones.
const SMALLEST_PART: usize = 4;
const MOST_PARTS: usize = 64;

pub struct Parts<'a> {
    pub drafts: Vec<Draft<'a>>,
    /// The open variables of the quota that the parts share, and what it asks of them.
    pub shared: Option<(Wide, Quota)>,
}

impl<'a> Draft<'a> {
    /// `ties` are further sets that must stay together. `None` if one part would be most of the whole.
    pub fn parts(&self, ties: &[Wide]) -> Option<Parts<'a>> {
        if !self.residue.is_empty() {
            return None;
        }
        let largest = self.quotas.keys().max_by_key(|set| set.count());
        self.parts_sharing(None, ties).or_else(|| self.parts_sharing(Some(largest?), ties))
    }

    fn parts_sharing(&self, shared: Option<&Wide>, ties: &[Wide]) -> Option<Parts<'a>> {
        let open = self.open();
        let regions = self.regions(shared, ties);
        let (mut regions, small): (Vec<_>, Vec<_>) =
            regions.into_iter().partition(|r| r.count() >= SMALLEST_PART);
        regions.extend(union(small));
        if regions.len() < 2 || regions.iter().any(|r| 4 * r.count() > 3 * open.count()) {
            return None;
        }
        // Each part has its own copy of the conflicts, so many regions must share.
        let most = (4 * MOST_BITS / self.variables().pow(2)).clamp(2, MOST_PARTS);
        let merged =
            regions.chunks(regions.len().div_ceil(most)).filter_map(|some| union(some.iter().cloned()));
        let regions = merged.collect_vec();
        let drafts = regions.iter().map(|region| self.without(&open.minus(region), shared)).collect();
        let shared = shared.map(|set| {
            let (quota, held) = (&self.quotas[set], set.count_in(&self.forced));
            let (least, most) = (quota.least.saturating_sub(held), quota.most.saturating_sub(held));
            (set.and(&open), Quota { least, most, tilings: Vec::new() })
        });
        Some(Parts { drafts, shared })
    }

    /// The connected components of the open variables.
    fn regions(&self, shared: Option<&Wide>, ties: &[Wide]) -> Vec<Wide> {
        let open = self.open();
        let quotas = self.quotas.keys().filter(|&set| Some(set) != shared);
        let patrols = self.patrols.iter().filter_map(|patrol| union(patrol.sets.iter().cloned()));
        let sets = self.covers.iter().chain(quotas).chain(ties).cloned();
        let sets = sets.chain(self.balances.iter().map(Balance::members)).chain(patrols);
        let mut links = sets.map(|set| set.and(&open)).collect_vec();
        let mut regions = Vec::new();
        let mut rest = open;
        while let Some(first) = rest.first() {
            let mut region = rest.none();
            let mut fresh = rest.only(first);
            while !fresh.is_empty() {
                region.add(&fresh);
                rest.subtract(&fresh);
                let mut reach = union(links.extract_if(.., |link| link.meets(&fresh))).unwrap_or(rest.none());
                fresh.members().for_each(|variable| reach.add(&self.conflicts[variable]));
                fresh = reach.and(&rest);
            }
            regions.push(region);
        }
        regions
    }

    /// The draft without some open variables, the constraints on them, and the shared quota.
    fn without(&self, others: &Wide, shared: Option<&Wide>) -> Draft<'a> {
        let mut part = self.clone();
        part.allowed.subtract(others);
        part.covers.retain(|set| !set.meets(others));
        part.quotas.retain(|set, _| !set.meets(others) && Some(set) != shared);
        part.balances.retain(|balance| !balance.members().meets(others));
        part.patrols.retain(|patrol| !patrol.sets.iter().any(|set| set.meets(others)));
        part
    }
}
