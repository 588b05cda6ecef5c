//! Takes clues out of a grid, for as long as it keeps its one solution.
//!
//! A model may read a cell in any way, so that to blank one can add a rule as well as drop one. Each grid that is
//! tried is therefore ground and solved as any other is, and the clues are tried again until none can go.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;

use super::in_order::in_order;
use super::{Model, Puzzle, Solution};
use crate::answer::{self, Essence, Options, Outsider, Status, essence, named_motion};
use crate::board::{Board, Diagram, EMPTY, Grid, HOLE, Square, canonical_cell};
use crate::error::{Error, Result};
use crate::lang::syntax::{Form, StatementKind};
use crate::logic::UnionFind;
use crate::memory;
use crate::model::{Param, in_force::choices};

/// How to trim a grid. The order in which the clues are tried comes from [`Options::with_seed`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trimming {
    /// Symmetries that the pattern of the clues has and must keep, such as `half-turn`.
    pub symmetric: Vec<String>,
    /// What stands in the place of a clue that is taken out: `.`, unless this is changed.
    pub blank: String,
}

impl Default for Trimming {
    fn default() -> Trimming {
        Trimming { symmetric: Vec::new(), blank: EMPTY.to_owned() }
    }
}

/// A grid that is proved to have just one solution, which is that of the grid that it was trimmed from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trimmed {
    /// `Proved` if no more clues can be spared, and `Stopped` if some might be.
    pub status: Status,
    /// The squares of the given grid's clues.
    pub clues: Vec<String>,
    /// Those of which any one could be spared by itself. `None` if the run stopped before all were tried.
    pub spare: Option<Vec<String>>,
    /// Those that were taken out.
    pub removed: Vec<String>,
    /// The rows of the new grid, as text that a diagram parameter takes.
    pub grid: String,
    /// The puzzle with the new grid.
    pub puzzle: Puzzle,
    /// Its solution.
    pub solution: Solution,
    /// The solver that is trusted, unchecked, for there being no other.
    pub on_word_of: Option<Outsider>,
}

impl Puzzle {
    /// Which clues of a diagram parameter can be spared, and a grid with none to spare. If this puzzle has no
    /// solution, or several, it gives [`Error::Rejected`].
    pub fn trim(&self, param: &str, how: &Trimming, options: &Options) -> Result<Trimmed> {
        self.trim_telling(param, how, options, &|_| {})
    }

    /// `tell` hears what a stopped run would give, whenever that changes.
    pub(crate) fn trim_telling(
        &self,
        param: &str,
        how: &Trimming,
        options: &Options,
        tell: &dyn Fn(&Trimmed),
    ) -> Result<Trimmed> {
        let (board, diagram) = (self.ground.layout.board, self.diagram(param)?);
        if how.blank.is_empty() || how.blank.contains(char::is_whitespace) {
            return Err(Error::Input(format!("a blank is the text of one cell, and `{}` is not", how.blank)));
        }
        let is_clue = |&square: &Square| {
            ![EMPTY, &canonical_cell(&how.blank)].contains(&&*canonical_cell(diagram.cell(square)))
        };
        let clues = board.squares().filter(is_clue).collect_vec();
        let groups = orbits(board, &clues, &how.symmetric)?;
        let refuse = |why| Err(Error::Rejected(format!("`{param}` cannot be trimmed: it has {why}")));
        let solution = match self.standing(options)? {
            Standing::Unique(solution) => solution,
            Standing::Impossible => return refuse("no solution"),
            Standing::Ambiguous => return refuse("more than one solution"),
        };
        options.warn_of_outsider();
        let options = &options.for_many();
        let essence = essence(&self.ground, &solution.placement);
        let trimmer = Trimmer { given: self, param, diagram, blank: &how.blank, essence, options };
        let mut trimmed = Trimmed {
            status: Status::Stopped,
            clues: board.names(clues.clone()),
            spare: None,
            removed: Vec::new(),
            grid: written(&trimmer.grid(&[])),
            puzzle: self.clone(),
            solution,
            on_word_of: options.outsider(),
        };
        tell(&trimmed);
        match trimmer.trim(&clues, groups, &mut trimmed, tell) {
            Ok(()) => Ok(Trimmed { status: Status::Proved, ..trimmed }),
            Err(Error::Stopped) => Ok(trimmed),
            Err(error) => Err(error),
        }
    }

    /// The cells of a parameter, whether it was given or is as the model writes it.
    fn diagram(&self, param: &str) -> Result<Diagram> {
        let (model, variant, board) = (&self.model, self.ground.settled_variant(), self.ground.layout.board);
        let statements = model.statements_in_force(variant.case.as_deref())?;
        let written = statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Param { name, value } => match value.form {
                Form::Diagram(span) => Some((model.word(*name), &model.text()[span.range()])),
                _ => None,
            },
            _ => None,
        });
        let written = written.collect_vec();
        let diagram = match (variant.params.get(param), written.iter().find(|(name, _)| *name == param)) {
            (Some(Param::Grid(grid)), _) => Diagram::lay(board, grid, &[]),
            (Some(Param::Diagram(text)), _) => Diagram::read(board, text),
            (None, Some((_, text))) => Diagram::read(board, text),
            _ => {
                let known = choices("diagrams", &written.iter().map(|(name, _)| name).collect_vec());
                return Err(Error::Input(format!(
                    "{} has no diagram parameter `{param}`; {known}",
                    model.name()
                )));
            }
        };
        diagram.map_err(|misfit| Error::Input(format!("cannot trim `{param}`: {}", misfit.message)))
    }

    fn standing(&self, options: &Options) -> Result<Standing> {
        let (answer, second) = answer::solve_twice(&self.ground, options, &|_| {})?;
        match (answer.status, answer.solution, second) {
            (Status::Stopped, ..) => Err(Error::Stopped),
            (_, None, _) => Ok(Standing::Impossible),
            (_, Some(only), None) => Ok(Standing::Unique(self.solution(&only))),
            (_, Some(_), Some(_)) => Ok(Standing::Ambiguous),
        }
    }
}

enum Standing {
    Impossible,
    Unique(Solution),
    Ambiguous,
}

struct Trimmer<'a> {
    given: &'a Puzzle,
    param: &'a str,
    diagram: Diagram,
    blank: &'a str,
    essence: Essence,
    options: &'a Options,
}

impl Trimmer<'_> {
    fn trim(
        &self,
        clues: &[Square],
        mut groups: Vec<Vec<Square>>,
        trimmed: &mut Trimmed,
        tell: &dyn Fn(&Trimmed),
    ) -> Result<()> {
        let (board, spare) = (self.given.ground.layout.board, self.spare(clues)?);
        trimmed.spare = Some(board.names(spare.clone()));
        tell(trimmed);
        // A clue that the given grid needs is nearly always needed later too, so such clues are tried last.
        fastrand::Rng::with_seed(self.options.config.seed).shuffle(&mut groups);
        groups.sort_by_key(|group| !group.iter().all(|square| spare.contains(square)));
        let (mut groups, mut removed) = (std::collections::VecDeque::from(groups), Vec::new());
        // How many groups in a row have been found to be needed.
        let mut needed = if spare.is_empty() && groups.len() == clues.len() { groups.len() } else { 0 };
        while needed < groups.len() {
            let group = groups.pop_front().expect("one is left to try");
            let without = [&removed[..], &group].concat();
            let Some((puzzle, solution)) = self.without(&without, self.options.threads)? else {
                groups.push_back(group);
                needed += 1;
                continue;
            };
            (removed, needed) = (without, 0);
            (trimmed.puzzle, trimmed.solution) = (puzzle, solution);
            (trimmed.removed, trimmed.grid) = (board.names(removed.clone()), written(&self.grid(&removed)));
            tell(trimmed);
        }
        Ok(())
    }

    /// The clues that can each be taken out of the given grid.
    fn spare(&self, clues: &[Square]) -> Result<Vec<Square>> {
        let (mut spare, mut outcome) = (Vec::new(), Ok(()));
        let try_one = |at: usize| self.without(&[clues[at]], 1).map(|kept| kept.map(|_| clues[at]));
        in_order(clues.len(), self.options.threads.min(memory::most_threads()), try_one, |found| {
            outcome = found.map(|square| spare.extend(square));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.map(|()| spare)
    }

    /// The puzzle without some clues and its solution, if the model takes that grid and the solution is the only one
    /// and the same.
    fn without(&self, clues: &[Square], threads: usize) -> Result<Option<(Puzzle, Solution)>> {
        let control = self.options.control.child_without_progress();
        control.check()?;
        let (options, mut variant) =
            (&Options { threads, control, ..self.options.clone() }, self.given.ground.settled_variant());
        variant.params.insert(self.param.to_owned(), Param::Grid(Arc::new(self.grid(clues))));
        let puzzle = match Model(self.given.model.clone()).ground_under(&variant, options) {
            Err(Error::Diagnostic(_)) => return Ok(None),
            puzzle => puzzle?,
        };
        Ok(match puzzle.standing(options)? {
            Standing::Unique(only) if essence(&puzzle.ground, &only.placement) == self.essence => {
                Some((puzzle, only))
            }
            _ => None,
        })
    }

    fn grid(&self, blanked: &[Square]) -> Grid {
        let (board, mut diagram) = (self.given.ground.layout.board, self.diagram.clone());
        blanked.iter().for_each(|&square| diagram.set(square, self.blank.to_owned()));
        let cell = |point| match board.locate(point) {
            Some(square) => diagram.cell(square).to_owned(),
            None => diagram.holes.iter().find(|hole| hole.0 == point).map_or(HOLE, |hole| &hole.1).to_owned(),
        };
        let rows = board.without_holes().rows_of_points().into_iter();
        Grid { rows: rows.map(|row| row.into_iter().map(cell).collect()).collect() }
    }
}

/// The clues that must go together, for their pattern to stay symmetric.
fn orbits(board: Board, clues: &[Square], symmetric: &[String]) -> Result<Vec<Vec<Square>>> {
    let mut together = UnionFind::new(board.area());
    for name in symmetric {
        let refuse = |why: String| Error::Input(format!("--symmetric {name}: {why}"));
        let symmetry = named_motion(board, name).map_err(refuse)?;
        for &clue in clues {
            let image = symmetry.image(clue);
            if clues.binary_search(&image).is_err() {
                let [clue, image] = [clue, image].map(|square| board.name(square));
                return Err(refuse(format!(
                    "the given grid is not so, since {clue} has a clue and {image} has none"
                )));
            }
            together.unite(clue.index(), image.index());
        }
    }
    let orbits = clues.iter().copied().into_group_map_by(|clue| together.find(clue.index()));
    Ok(orbits.into_values().sorted().collect())
}

fn written(grid: &Grid) -> String {
    let width = grid.rows.iter().flatten().map(|cell| cell.chars().count()).max().unwrap_or(1);
    grid.rows.iter().map(|row| row.iter().map(|cell| format!("{cell:>width$}")).join(" ") + "\n").collect()
}
