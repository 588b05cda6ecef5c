//! The facts of a puzzle as a board, a picture and JSON. The board reads back as a half-filled position.

use indexmap::IndexMap;
use itertools::Itertools;

use super::json::Record;
use super::{Fields, Report, Scene, duration, quantity};
use crate::answer::{Answer, Facts, SquareFacts, Status};
use crate::board::{EMPTY, Square};
use crate::lang::printable;
use crate::position::cells::Speller;
use crate::position::{OPEN, OPEN_LINE};
use crate::puzzle::{Overlay, Puzzle, Route, Show};

/// More characters than this cannot be read on one square of a picture.
const MOST_PENCILLED: usize = 9;

impl Facts {
    /// What a [`Report`] of them takes.
    pub fn answer(&self) -> Answer {
        Answer { optimum: self.optimum, ..Answer::new(self.status, self.engine) }
    }

    /// `report` gives the fields that every answer has.
    pub fn json(&self, report: &Report) -> Record {
        if self.status != Status::Proved {
            return report.json();
        }
        let squares = self.squares.iter().fold(Record::default(), |all, one| all.with(&one.square, one));
        (report.json().with("open", &self.open).with("squares", squares))
            .maybe("steps", Some(&self.steps).filter(|steps| !steps.is_empty()))
    }

    pub fn text(&self, report: &Report, notes: &[String], is_started: bool) -> String {
        let fields = self.fields(report, notes, is_started);
        match report.puzzle.filter(|_| self.status == Status::Proved) {
            Some(puzzle) => format!("{fields}\n{}", self.board(puzzle)),
            None => fields.to_string(),
        }
    }

    pub fn fields(&self, report: &Report, notes: &[String], is_started: bool) -> Fields {
        let sort = match report.asked_for {
            Some(bound) => format!("solution of {bound} or better"),
            None if self.optimum.is_some() => "best solution".to_owned(),
            None => "solution".to_owned(),
        };
        let sort = if is_started { format!("{sort} from this position") } else { sort };
        let meaning = match self.status {
            Status::Proved => format!("this holds of every {sort}"),
            Status::Impossible => format!("there is no {sort}"),
            Status::Stopped => "no fact is proved".to_owned(),
        };
        let effort =
            [self.engine, &duration(report.seconds)].into_iter().filter(|it| !it.is_empty()).join(", ");
        let unground = || Fields::default().with("model", report.variant.heading(report.model));
        let fields = report.puzzle.map_or_else(unground, Fields::about);
        let fields = notes.iter().fold(fields, |fields, note| fields.with("note", note));
        let open = || format!("{} of {}", quantity(self.open.len(), "square", "squares"), self.squares.len());
        (fields.with("status", format!("{}: {meaning} ({effort})", report.status())))
            .maybe("optimum", self.optimum)
            .maybe("open", (self.status == Status::Proved).then(open))
    }

    /// What is certain on each square, followed by `?` if more may come. With routes alone, which pass there.
    pub fn cells(&self, puzzle: &Puzzle) -> Vec<String> {
        let mut cells = puzzle.cells(&self.certain);
        let mut unfilled = self.unfilled.clone();
        if puzzle.layout.pieces_and_copies() == 0 {
            for (cell, square) in cells.iter_mut().zip(&self.squares).filter(|it| !it.1.holds.is_empty()) {
                *cell = square.holds.join("+");
            }
            unfilled.extend(puzzle.layout.board.squares().filter(|at| self.squares[at.index()].open));
        }
        for square in unfilled {
            let cell = &mut cells[square.index()];
            *cell = format!("{}{OPEN}", if *cell == EMPTY { "" } else { cell.as_str() });
        }
        cells
    }

    /// The cells with the clues among them; the stretches of each route; and what the open squares may hold.
    pub fn board(&self, puzzle: &Puzzle) -> String {
        let (board, speller, mut cells) = (puzzle.layout.board, Speller::new(puzzle), self.cells(puzzle));
        let helpers = puzzle.auxiliary_kinds();
        let is_helper =
            |text: &str| speller.read(text).is_ok_and(|all| all.iter().any(|it| helpers.contains(it)));
        for (cell, clues) in cells.iter_mut().zip(Scene::unsolved(puzzle).clues()).filter(|it| it.0 == EMPTY)
        {
            let is_clear = |text: &&str| (!speller.is_used(text) || is_helper(text)) && !text.contains(OPEN);
            if let Some(text) = clues.first().map(|clue| clue.text).filter(is_clear) {
                *cell = printable(text);
            }
        }
        let mut text = board.draw(|square| cells[square.index()].clone());
        for route in puzzle.layout.routes() {
            let name = &puzzle.layout.routes[route.0].name;
            // Without a line for its route, a diagram would be read as the route.
            for stretch in self.stretches(puzzle, route).into_iter().pad_using(1, |_| Vec::new()) {
                let squares = stretch.into_iter().map(|square| format!(" {}", board.name(square))).join("");
                text += &format!("{name}:{squares}\n");
            }
        }
        let mut alike: IndexMap<String, Vec<Square>> = IndexMap::new();
        for &at in &self.unfilled {
            let square = &self.squares[at.index()];
            let options = marks(puzzle, square).chain(square.may_be_empty.then_some("nothing")).collect_vec();
            let options = match options.split_last() {
                Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
                _ => options.concat(),
            };
            alike.entry(options).or_default().push(at);
        }
        for (options, squares) in alike.into_iter().map(|it| (it.0, board.names(it.1))).sorted() {
            text += &format!("{OPEN_LINE} {options} at {}\n", squares.join(" "));
        }
        for (route, steps) in &self.steps.iter().filter(|step| !step.always).chunk_by(|step| &step.route) {
            let steps = steps.map(|step| format!("{}-{}", step.from, step.to)).join(" ");
            text += &format!("{OPEN_LINE} {route} may step {steps}\n");
        }
        text
    }

    /// The walks of the certain steps. One that closes repeats its first square.
    fn stretches(&self, puzzle: &Puzzle, route: Route) -> Vec<Vec<Square>> {
        let mut steps = self.certain.steps(&puzzle.layout, route);
        let is_closed = puzzle.layout.routes[route.0].closed;
        let mut stretches = Vec::new();
        while let Some(step) = steps.pop() {
            let mut stretch = std::collections::VecDeque::from([step.from, step.to]);
            loop {
                let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
                let touches = |ends: [Square; 2]| ends.contains(&first) || ends.contains(&last);
                let Some(at) = steps.iter().rposition(|step| touches([step.from, step.to])) else { break };
                match steps.remove(at) {
                    step if step.from == last => stretch.push_back(step.to),
                    step if step.to == first => stretch.push_front(step.from),
                    step if is_closed && step.to == last => stretch.push_back(step.from),
                    step => stretch.push_front(step.to),
                }
            }
            stretches.push(Vec::from(stretch));
        }
        stretches.into_iter().sorted().collect()
    }

    /// What is certain, with marks pencilled in where there is a choice of kinds, and the other open squares shaded.
    pub fn scene<'a>(&self, puzzle: &'a Puzzle) -> Scene<'a> {
        let mut scene = Scene::unsolved(puzzle);
        (scene.placement, scene.is_unsolved) = (self.certain.clone(), false);
        let pencilled = self.unfilled.iter().filter_map(|&square| {
            let marks = marks(puzzle, &self.squares[square.index()]).collect_vec();
            let text = marks.join(if marks.iter().all(|mark| mark.chars().count() == 1) { "" } else { "," });
            (marks.len() > 1 && text.chars().count() <= MOST_PENCILLED).then_some((square, text))
        });
        let pencilled = pencilled.collect_vec();
        let is_bare = |at: &Square| pencilled.binary_search_by_key(at, |it| it.0).is_err();
        let open = puzzle.layout.board.squares().filter(|at| self.squares[at.index()].open).filter(is_bare);
        let open = open.collect_vec();
        if !open.is_empty() {
            scene.shows.push(Show { label: Some("open".into()), overlay: Overlay::Marks(open) });
        }
        if !pencilled.is_empty() {
            scene.shows.push(Show { label: Some("may hold".into()), overlay: Overlay::Corners(pencilled) });
        }
        scene
    }
}

/// The mark of each kind that may be on a square, and the name of anything else.
fn marks<'a>(puzzle: &'a Puzzle, square: &'a SquareFacts) -> impl Iterator<Item = &'a str> {
    square.may_hold.iter().map(|name| {
        let mark = puzzle.kinds.iter().find(|kind| kind.name == *name).map(|kind| &kind.mark);
        let is_its_own = |mark: &&String| puzzle.kinds.iter().filter(|kind| kind.mark == **mark).count() == 1;
        mark.filter(is_its_own).unwrap_or(name).as_str()
    })
}
