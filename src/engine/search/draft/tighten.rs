//! Counting arguments: what must hold because a set needs nearly all that its tiles can give.
//!
//! Eight queens in eight rows, at most one to a row, put one in each. Every step here keeps the draft's
//! placements as they are.

use itertools::Itertools;

use super::super::bits::{Bits, Wide};
use super::{Draft, union};

/// How many different tilings of a set are tried: a queen's lines run in four directions.
const ROUNDS: usize = 5;
/// Only so many of the sets that need members are tiled, the neediest first.
const MOST_TILED: usize = 64;

/// Some open variables, and the most, or the fewest, of them that hold.
#[derive(Clone)]
struct Tile {
    members: Wide,
    count: usize,
}

impl Tile {
    fn density(&self) -> f64 {
        self.count as f64 / self.members.count() as f64
    }
}

impl Draft<'_> {
    pub fn tightened(mut self) -> Self {
        self.pass_bounds_through_balances();
        self.settle();
        self.pass_bounds_through_implications();
        self.budget = self.capacity(&self.allowed);

        let needy = self.quotas.iter().filter(|(_, quota)| quota.least > 0);
        let needy = needy.sorted_by_key(|(_, quota)| usize::MAX - quota.least).take(MOST_TILED);
        for set in needy.map(|(set, _)| set.clone()).collect_vec() {
            self.tighten_quota(&set);
        }
        self.tighten_sums();
        self.quotas.retain(|_, quota| quota.least > 0 || quota.most < usize::MAX);
        self.settle();
        self
    }

    /// If there are as many white pieces as black, a bound on either is a bound on both.
    fn pass_bounds_through_balances(&mut self) {
        for index in 0..self.balances.len() {
            let balance = &self.balances[index];
            let ([gain], [loss]) = (&balance.gains[..], &balance.losses[..]) else { continue };
            if (gain.weight, loss.weight) != (1, 1) {
                continue;
            }
            let (gains, losses, margin) = (gain.members.clone(), loss.members.clone(), balance.least);
            if let Some(quota) = self.quotas.get(&losses) {
                self.at_least(gains.clone(), (quota.least as i64 + margin).max(0) as usize);
            }
            if let Some(quota) = self.quotas.get(&gains).filter(|quota| quota.most < usize::MAX) {
                self.at_most(losses, (quota.most as i64 - margin).max(0) as usize);
            }
        }
    }

    /// If each of some variables needs one of a set of its own, no more of them hold than of those sets.
    fn pass_bounds_through_implications(&mut self) {
        let (mut needy, mut needed) = (self.forced.none(), self.forced.none());
        for balance in &self.balances {
            let ([gain], [loss], 0) = (&balance.gains[..], &balance.losses[..], balance.least) else {
                continue;
            };
            let is_fresh = !gain.members.meets(&needed) && !loss.members.meets(&needy);
            if is_fresh && gain.weight == loss.weight && gain.members.count() > 1 {
                needy.add(&loss.members);
                needed.add(&gain.members);
            }
        }
        let most = self.capacity(&needed);
        if most < self.capacity(&needy) {
            self.at_most(needy, most);
        }
    }

    /// The most variables of a set that can hold, as far as one tiling shows.
    fn capacity(&self, set: &Wide) -> usize {
        let region = set.and(&self.open());
        let caps = self.caps(&region).into_iter().sorted_by(|a, b| a.density().total_cmp(&b.density()));
        let tiling = self.tile(&region, &mut caps.collect());
        set.count_in(&self.forced) + tiling.iter().map(|tile| tile.count).sum::<usize>()
    }

    /// Disallows what the forced variables rule out.
    fn settle(&mut self) {
        for variable in self.forced.members() {
            self.allowed.subtract(&self.conflicts[variable]);
        }
        for (set, quota) in &self.quotas {
            self.is_refuted |= set.count_in(&self.forced) > quota.most || quota.least > quota.most;
            if set.count_in(&self.forced) == quota.most {
                self.allowed.subtract(&set.minus(&self.forced));
            }
        }
        self.is_refuted |= !self.forced.is_within(&self.allowed);
    }

    /// The parts of `region` that have an upper limit. Members that have been forced since the region was
    /// chosen are still in it, so only those outside it may lower a limit.
    fn caps(&self, region: &Wide) -> Vec<Tile> {
        let cliques = self.cliques.iter().map(|set| (set, 1));
        let outside = self.forced.minus(region);
        let quotas = self.quotas.iter().map(|(set, q)| (set, q.most.saturating_sub(set.count_in(&outside))));
        let binding = cliques.chain(quotas).filter(|&(set, most)| set.count_in(region) > most);
        binding.map(|(set, count)| Tile { members: set.and(region), count }).collect()
    }

    /// Cuts a region into tiles: first the disjoint ones of `unused`, which it takes away, then cliques.
    fn tile(&self, region: &Wide, unused: &mut Vec<Tile>) -> Vec<Tile> {
        let mut tiling = take_disjoint(unused);
        let mut rest = region.clone();
        tiling.iter().for_each(|tile| rest.subtract(&tile.members));
        while let Some(first) = rest.first() {
            let mut members = rest.only(first);
            let mut neighbours = rest.and(&self.conflicts[first]);
            // The neighbour that keeps the most others, and of those the hardest to fit in elsewhere.
            let rank = |neighbours: &Wide, v: usize| {
                (usize::MAX - self.conflicts[v].count_in(neighbours), self.conflicts[v].count_in(&rest))
            };
            while let Some(next) = neighbours.members().take(32).min_by_key(|&v| rank(&neighbours, v)) {
                members.insert(next);
                neighbours.keep(&self.conflicts[next]);
            }
            rest.subtract(&members);
            tiling.push(Tile { members, count: 1 });
        }
        tiling
    }

    /// Several tilings of a region, which share none of the caps.
    fn tilings(&self, region: &Wide, is_wanted: impl Fn(&Tile) -> bool) -> Vec<Vec<Tile>> {
        let mut unused = self.caps(region);
        unused.retain(is_wanted);
        unused.sort_by(|a, b| a.density().total_cmp(&b.density()));
        let mut tilings = vec![self.tile(region, &mut unused)];
        while tilings.len() < ROUNDS && !unused.is_empty() {
            tilings.push(self.tile(region, &mut unused));
        }
        tilings
    }

    /// Requires of each tile what the others cannot make up. Gives how much the tiles have to spare.
    fn share_out(&mut self, need: usize, tiles: &[Tile]) -> usize {
        let capacity: usize = tiles.iter().map(|tile| tile.count).sum();
        self.is_refuted |= capacity < need;
        let slack = capacity.saturating_sub(need);
        for tile in tiles.iter().filter(|tile| tile.count > slack) {
            self.at_least(tile.members.clone(), tile.count - slack);
        }
        slack
    }

    fn tighten_quota(&mut self, set: &Wide) {
        let (region, held) = (set.and(&self.open()), set.count_in(&self.forced));
        let need = self.quotas[set].least.saturating_sub(held);
        let mut near_tight = Vec::new();
        // A tile that is the whole region may be this very quota, which must not justify dropping itself.
        let tilings = self.tilings(&region, |tile| tile.members != region);
        for tiling in
            tilings.into_iter().sorted_by_key(|tiling| tiling.iter().map(|t| t.count).sum::<usize>())
        {
            let slack = self.share_out(need, &tiling);
            let quota = &mut self.quotas[set];
            if held + need + slack <= quota.most {
                quota.most = usize::MAX;
            }
            if slack == 0 {
                quota.least = 0;
            } else if slack <= need
                && 4 * tiling.len() <= 3 * region.count()
                && tiling.iter().all(|t| t.count == 1)
            {
                near_tight.push(tiling.into_iter().map(|tile| tile.members).collect_vec());
            }
        }
        self.quotas[set].tilings = near_tight.into_iter().take(3).collect();
    }

    /// Adds up the needs of disjoint sets. If each colour is in each row, each square has a colour.
    fn tighten_sums(&mut self) {
        let open = self.open();
        let covers = self.covers.iter().map(|set| (set, 1));
        let needs = covers.chain(self.quotas.iter().map(|(set, quota)| (set, quota.least)));
        let needs = needs.map(|(set, least)| Tile {
            members: set.and(&open),
            count: least.saturating_sub(set.count_in(&self.forced)),
        });
        let mut unused = needs.filter(|need| need.count > 0 && !need.members.is_empty()).collect_vec();
        unused.sort_by(|a, b| b.density().total_cmp(&a.density()));
        for _ in 0..ROUNDS {
            let needs = take_disjoint(&mut unused);
            let Some(region) = union(needs.iter().map(|need| need.members.clone())) else { break };
            let crosses = |tile: &Tile| needs.iter().all(|need| !tile.members.is_within(&need.members));
            if needs.len() > 1 && self.caps(&region).iter().any(crosses) {
                for tiling in self.tilings(&region, crosses) {
                    self.share_out_by_cluster(needs.clone(), tiling);
                }
            }
        }
    }

    /// The argument is tighter for each cluster of needs and tiles that overlap than for all together.
    fn share_out_by_cluster(&mut self, mut needs: Vec<Tile>, mut tiles: Vec<Tile>) {
        while let Some(first) = needs.pop() {
            let (mut need, mut region, mut cluster) = (first.count, first.members, Vec::new());
            loop {
                let reached = tiles.extract_if(.., |tile| tile.members.meets(&region)).collect_vec();
                let Some(reach) = union(reached.iter().map(|tile| tile.members.clone())) else { break };
                cluster.extend(reached);
                for other in needs.extract_if(.., |other| other.members.meets(&reach)) {
                    need += other.count;
                    region.add(&other.members);
                }
            }
            self.share_out(need, &cluster);
        }
    }
}

/// Takes each tile that meets none taken before it.
fn take_disjoint(tiles: &mut Vec<Tile>) -> Vec<Tile> {
    let Some(mut taken) = tiles.first().map(|tile| tile.members.none()) else { return Vec::new() };
    let is_free = |tile: &mut Tile| {
        let is_free = !tile.members.meets(&taken);
        if is_free {
            taken.add(&tile.members);
        }
        is_free
    };
    tiles.extract_if(.., is_free).collect()
}
