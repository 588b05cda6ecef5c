//! Estimates the size of a search by sampling, cuts it into pieces, and spreads those over threads.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::bits::Bits;
use super::kernel::{Halt, Rest, Rules, State, Walker};
use crate::engine::{Control, Cube};
use crate::error::{Error, Result};

/// The search recurses once for each variable that it decides.
pub const STACK_BYTES: usize = 256 << 20;
/// The random paths behind a first estimate, unless they take longer than this.
const PROBES: usize = 64;
const PROBING_TIME: Duration = Duration::from_millis(2);
/// A search of fewer nodes is over before a thread could start.
const SMALL_SEARCH: f64 = 2e4;
/// Small pieces keep every thread busy to the end.
const PIECES_PER_THREAD: usize = 48;

/// A cube, and an estimate of the nodes in it.
pub struct Piece {
    pub cube: Cube,
    pub nodes: f64,
}

type Work<'a, B> = &'a (dyn Fn(&mut Walker<B>, State<B>, &Cube) -> Result<(), Halt> + Sync);

/// One thread's way to search a piece.
type Searcher<'a> = Box<dyn FnMut(&Piece) -> Result<(), Halt> + 'a>;

pub struct Sampler<'a, B> {
    rules: &'a Rules<'a, B>,
    walker: Walker<'a, B>,
    /// Seeded, so that a job is cut in the same way each time.
    random: fastrand::Rng,
}

impl<'a, B: Bits> Sampler<'a, B> {
    pub fn new(rules: &'a Rules<'a, B>, walker: Walker<'a, B>) -> Self {
        Sampler { rules, walker, random: fastrand::Rng::with_seed(0) }
    }

    /// The nodes in all the cubes. In a race, it also tells the other engine how long that should take.
    pub fn estimate(&mut self, cubes: &[Cube], control: &Control) -> Result<f64, Halt> {
        let (start, before) = (Instant::now(), self.walker.nodes());
        let (mut sum, mut probes) = (0.0, 0);
        while !cubes.is_empty() && probes < PROBES && (probes < 2 || start.elapsed() < PROBING_TIME) {
            let cube = &cubes[self.random.usize(..cubes.len())];
            sum += self.nodes_in(cube, 1)?;
            probes += 1;
        }
        let nodes = sum / probes.max(1) as f64 * cubes.len() as f64;
        if let Some(lane) = control.lane() {
            // A probe makes every child of a node, so it takes several times as long over each.
            let per_node = start.elapsed().min(2 * PROBING_TIME).as_secs_f64()
                / (self.walker.nodes() - before + 1) as f64;
            lane.expect(Duration::from_secs_f64((nodes * per_node / 4.0).min(1e9)));
        }
        Ok(nodes)
    }

    fn nodes_in(&mut self, cube: &Cube, probes: usize) -> Result<f64, Halt> {
        let Some(state) = self.rules.start(&cube.literals) else { return Ok(0.0) };
        let samples = (0..probes).map(|_| self.walker.probe(state.clone(), &mut self.random));
        Ok(samples.sum::<Result<f64, Halt>>()? / probes as f64)
    }

    /// Cuts the cubes, keeping their order, until none seems larger than one in `pieces` of them all.
    pub fn cut(&mut self, cubes: Vec<Cube>, pieces: usize, probes: usize) -> Result<Vec<Piece>, Halt> {
        let mut measure = |cube: Cube| self.nodes_in(&cube, probes).map(|nodes| Piece { cube, nodes });
        let mut all: Vec<Piece> = cubes.into_iter().map(&mut measure).try_collect()?;
        let (rules, most) = (self.rules, all.len() + 8 * pieces);
        // A chain of forced moves makes no new pieces, so the rounds are limited too.
        for _ in 0..64 {
            let largest = all.iter().map(|piece| piece.nodes).sum::<f64>() / pieces as f64;
            let (mut next, mut size, mut is_cut) = (Vec::new(), all.len(), false);
            for piece in all {
                let is_large = piece.nodes > largest.max(1.0) && size < most;
                let Some(children) = is_large.then(|| children(rules, &piece.cube)).flatten() else {
                    next.push(piece);
                    continue;
                };
                (size, is_cut) = (size + children.len() - 1, true);
                for cube in children {
                    next.push(self.nodes_in(&cube, probes).map(|nodes| Piece { cube, nodes })?);
                }
            }
            all = next;
            if !is_cut {
                break;
            }
        }
        Ok(all)
    }

    /// Does the work on every cube, with `nodes` as their estimated size, until it is all done or one halts.
    pub fn spread(
        mut self,
        cubes: Vec<Cube>,
        nodes: f64,
        threads: usize,
        control: &Control,
        work: Work<B>,
    ) -> Result<Result<(), Halt>> {
        let rules = self.rules;
        let search = |walker: &mut Walker<B>, cube: &Cube| {
            rules.start(&cube.literals).map_or(Ok(()), |state| work(walker, state, cube))
        };
        if nodes < SMALL_SEARCH {
            return Ok(cubes.iter().try_for_each(|cube| search(&mut self.walker, cube)));
        }
        let pieces = (PIECES_PER_THREAD * threads).min((nodes / SMALL_SEARCH) as usize + threads);
        let Ok(pieces) = self.cut(cubes, pieces, 3) else { return Ok(Err(Halt)) };
        let (whole, done) = (pieces.iter().map(|piece| piece.nodes).sum::<f64>(), Mutex::new(0.0));
        let search = |walker: &mut Walker<B>, piece: &Piece| {
            search(walker, &piece.cube)?;
            let mut done = done.lock().expect("no holder panics");
            *done += piece.nodes;
            control.report_share(*done / whole.max(1.0));
            Ok(())
        };
        if threads == 1 {
            return Ok(pieces.iter().try_for_each(|piece| search(&mut self.walker, piece)));
        }
        in_parallel(&pieces, threads, control, &|| {
            let mut walker = self.walker.clone();
            Box::new(move |piece| search(&mut walker, piece))
        })
    }
}

/// Idle threads take the pieces in order, which is best first when a solution is wanted.
fn in_parallel<'a>(
    pieces: &[Piece],
    threads: usize,
    control: &Control,
    searcher: &(dyn Fn() -> Searcher<'a> + Sync),
) -> Result<Result<(), Halt>> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads.min(pieces.len())).stack_size(STACK_BYTES / 4);
    let pool =
        pool.build().map_err(|cause| Error::Input(format!("cannot start {threads} threads: {cause}")))?;
    let start = || (control.take_turn(), searcher());
    let each = |(turn, search): &mut (Result<_>, Searcher), piece| {
        turn.as_ref().map_or(Err(Halt), |_| search(piece))
    };
    control.idle(|| pool.install(|| pieces.iter().par_bridge().try_for_each_init(start, each)))
}

/// Cubes that cover this one's solutions exactly once, unless it has nothing left to decide.
fn children<B: Bits>(rules: &Rules<B>, cube: &Cube) -> Option<Vec<Cube>> {
    let Some(mut state) = rules.start(&cube.literals) else { return Some(Vec::new()) };
    let Some(mut fork) = rules.examine(&mut state) else { return Some(Vec::new()) };
    let (mut children, mut rest) = (Vec::new(), cube.clone());
    while let Some(item) = rules.next_candidate(&state, &mut fork) {
        let mut child = rest.clone();
        child.literals.push(rules.variable(item).is(true));
        children.push(child);
        rest.literals.push(rules.variable(item).is(false));
    }
    (!children.is_empty())
        .then(|| children.into_iter().chain((fork.rest != Rest::Nothing).then_some(rest)).collect())
}
