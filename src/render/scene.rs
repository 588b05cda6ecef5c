//! What a picture shows, whatever it is drawn on. No two kinds of a puzzle look alike.

use itertools::Itertools;

use super::chessmen::Chessman;
use crate::board::{Board, Geometry, Moves, Square};
use crate::lang::syntax::{Side, Style};
use crate::logic::Literal;
use crate::puzzle::{Kind, KindInfo, Overlay, Placement, Puzzle, Show, Step, Tile};

/// The mark of a kind, and the text of a clue, that is drawn as a black square.
pub const BLOCK: &str = "#";

#[derive(Clone)]
pub struct Scene<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) placement: Placement,
    pub(super) shows: Vec<Show<Square>>,
    pub(super) is_unsolved: bool,
    pub(super) marked: Vec<Square>,
    pub(super) caption: Option<String>,
    pub(super) has_coordinates: bool,
}

/// How a kind is drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    Chessman {
        man: Chessman,
        is_black: bool,
    },
    /// A counter with a few letters on it, for families, fairy pieces and pieces that do not move.
    Token(String),
}

/// A cell of a diagram that is shown.
#[derive(Clone, Copy)]
pub struct Clue<'a> {
    /// From 0, among the diagrams that are shown.
    pub diagram: usize,
    pub text: &'a str,
    pub is_in_corner: bool,
}

/// Sets that one `show` draws in a style.
pub struct Styled<'a> {
    pub label: Option<&'a str>,
    pub sets: Vec<Vec<Square>>,
    pub style: Style,
    /// Whether they are the squares of kinds.
    pub is_of_kinds: bool,
}

/// Part of a route's line: from a square's centre, so many half squares right and up.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Square,
    pub right: i64,
    pub up: i64,
}

impl<'a> Scene<'a> {
    pub fn new(puzzle: &'a Puzzle, placement: &Placement) -> Scene<'a> {
        let shows = puzzle.shown(placement);
        Scene {
            puzzle,
            placement: placement.clone(),
            shows,
            is_unsolved: false,
            marked: Vec::new(),
            caption: None,
            has_coordinates: true,
        }
    }

    /// The grid as it is set: nothing is placed, and only what is fixed is shown.
    pub fn unsolved(puzzle: &'a Puzzle) -> Scene<'a> {
        let mut scene = Scene { is_unsolved: true, ..Scene::new(puzzle, &Placement::default()) };
        let is_fixed = |set: &Vec<(Square, Literal)>| set.iter().all(|member| member.1 == Literal::TRUE);
        let mut written = puzzle.shows.iter().map(|show| match &show.overlay {
            Overlay::Marks(set) => is_fixed(set),
            Overlay::Regions(sets) | Overlay::Styled(sets, _) => sets.iter().all(is_fixed),
            Overlay::Clues(_) | Overlay::Corners(_) | Overlay::Kinds(..) | Overlay::Beside(..) => true,
        });
        scene.shows.retain(|_| written.next() == Some(true));
        scene
    }

    /// Draws attention to these squares.
    pub fn marking(self, squares: impl IntoIterator<Item = Square>) -> Scene<'a> {
        Scene { marked: squares.into_iter().sorted().dedup().collect(), ..self }
    }

    pub fn captioned(self, caption: String) -> Scene<'a> {
        Scene { caption: Some(caption), ..self }
    }

    /// Whether a drawing names the ranks and the files. Text always does, so that it can be read back.
    pub fn with_coordinates(self, has_coordinates: bool) -> Scene<'a> {
        Scene { has_coordinates, ..self }
    }

    pub(super) fn board(&self) -> Board {
        self.puzzle.layout.board
    }

    /// For each square, the numbers of the kinds on it, in the order of their layers.
    pub(super) fn occupants(&self) -> Vec<Vec<usize>> {
        let layout = &self.puzzle.layout;
        let mut occupants = vec![Vec::new(); layout.board.area()];
        for kind in layout.kinds().sorted_by_key(|kind| self.puzzle.kinds[kind.0].layer) {
            self.placement.squares(layout, kind).for_each(|square| occupants[square.index()].push(kind.0));
        }
        occupants
    }

    /// Each set that is shown, with its label.
    pub(super) fn shown_sets(&self) -> Vec<(Option<&str>, &[Square])> {
        let sets = self.shows.iter().filter_map(|show| match &show.overlay {
            Overlay::Marks(squares) => Some((show.label.as_deref(), &squares[..])),
            _ => None,
        });
        sets.collect()
    }

    /// Each list of regions that is shown, with its label.
    pub(super) fn region_lists(&self) -> Vec<(Option<&str>, &[Vec<Square>])> {
        let lists = self.shows.iter().filter_map(|show| match &show.overlay {
            Overlay::Regions(regions) => Some((show.label.as_deref(), &regions[..])),
            _ => None,
        });
        lists.collect()
    }

    /// Each set or kind that is shown in a style.
    pub(super) fn styled(&self) -> Vec<Styled<'_>> {
        let squares = |&kind: &Kind| self.placement.squares(&self.puzzle.layout, kind).collect();
        let styled = self.shows.iter().filter_map(|show| {
            let (sets, style) = match &show.overlay {
                Overlay::Styled(sets, style) => (sets.clone(), *style),
                Overlay::Kinds(kinds, style) => (kinds.iter().map(squares).collect(), *style),
                _ => return None,
            };
            let is_of_kinds = matches!(show.overlay, Overlay::Kinds(..));
            Some(Styled { label: show.label.as_deref(), sets, style, is_of_kinds })
        });
        styled.collect()
    }

    /// The styles in which a kind is shown. With none, it is drawn as its figure.
    pub(super) fn styles_of(&self, kind: usize) -> impl Iterator<Item = Style> {
        self.shows.iter().filter_map(move |show| match &show.overlay {
            Overlay::Kinds(kinds, style) if kinds.contains(&Kind(kind)) => Some(*style),
            _ => None,
        })
    }

    /// Each list that is printed beside the board, with its label.
    pub(super) fn side_lists(&self) -> impl Iterator<Item = (Option<&str>, Side, &[Vec<i64>])> + Clone {
        self.shows.iter().filter_map(|show| match &show.overlay {
            Overlay::Beside(side, lines) => Some((show.label.as_deref(), *side, &lines[..])),
            _ => None,
        })
    }

    /// The different clues on each square, in the order in which their diagrams are shown.
    pub(super) fn clues(&self) -> Vec<Vec<Clue<'_>>> {
        let diagrams = self.shows.iter().filter_map(|show| match &show.overlay {
            Overlay::Clues(clues) => Some((clues, false)),
            Overlay::Corners(clues) => Some((clues, true)),
            _ => None,
        });
        let mut cells = vec![Vec::<Clue>::new(); self.board().area()];
        for (diagram, (clues, is_in_corner)) in diagrams.enumerate() {
            for (square, text) in clues {
                let cell = &mut cells[square.index()];
                if cell.iter().all(|clue| clue.text != text || clue.is_in_corner != is_in_corner) {
                    cell.push(Clue { diagram, text, is_in_corner });
                }
            }
        }
        cells
    }

    /// Regions and clues belong to pencil puzzles, whose grids are plain.
    pub(super) fn is_chequered(&self) -> bool {
        self.shows.iter().all(|show| matches!(show.overlay, Overlay::Marks(_)))
    }

    /// 0 for a light square and 1 for a dark one. Hexagons need a third colour.
    pub(super) fn shade(&self, square: Square) -> usize {
        let [file, rank, _] = self.board().coordinates(square);
        match self.board().geometry() {
            Geometry::Hexagonal => (file + rank + 1) as usize % 3,
            _ => usize::from(self.board().is_dark(square)),
        }
    }

    pub(super) fn copies(&self) -> Vec<(Tile, &[Square])> {
        let layout = &self.puzzle.layout;
        let of = |tile| self.placement.copies(layout, tile).into_iter().map(move |copy| (tile, copy));
        layout.tiles().flat_map(of).collect()
    }

    /// One of so many colours for each copy: that of its kind, unless there is only one kind.
    pub(super) fn tile_colours(&self, colours: usize) -> Vec<usize> {
        let copies = self.copies();
        match self.puzzle.tiles.len() {
            1 => self.map_colours(&copies.iter().map(|copy| copy.1).collect_vec(), colours),
            _ => copies.iter().map(|(tile, _)| tile.0 % colours.max(1)).collect(),
        }
    }

    /// Greedy colouring: sets that share an edge differ, as far as so many colours allow.
    pub(super) fn map_colours(&self, sets: &[&[Square]], colours: usize) -> Vec<usize> {
        let board = self.board();
        let (steps, mut painted) = (Moves::leaper([1, 0, 0], board.geometry()), vec![None; board.area()]);
        let paint = |set: &&[Square]| {
            let beside = set
                .iter()
                .flat_map(|&square| steps.offsets().filter_map(move |step| board.leap(square, step)));
            let taken = beside.filter_map(|square| painted[square.index()]).collect_vec();
            let colour = (0..colours).find(|colour| !taken.contains(colour)).unwrap_or(0);
            set.iter().for_each(|square| painted[square.index()] = Some(colour));
            colour
        };
        sets.iter().map(paint).collect()
    }

    /// The figure of each kind.
    pub(super) fn figures(&self) -> Vec<Figure> {
        let kinds = &self.puzzle.kinds;
        kinds.iter().map(|kind| chessman(kind, kinds).unwrap_or_else(|| token(kind, kinds))).collect()
    }

    /// The two halves of a step. They meet, unless the step wraps round the board or changes level.
    pub(super) fn strokes(&self, Step { from, to }: Step) -> [Stroke; 2] {
        let board = self.board();
        let (start, mut end) = (board.coordinates(from), board.coordinates(to));
        let is_shorter_round =
            |axis: usize, direct: i64| board.wraps()[axis] && 2 * direct.abs() > board.extent()[axis];
        // Across the seam of a twisted board, up and down are exchanged.
        let flips = board.is_twisted() && is_shorter_round(0, end[0] - start[0]);
        if flips {
            end[1] = board.extent()[1] - 1 - end[1];
        }
        let [right, up] = [0, 1].map(|axis| match end[axis] - start[axis] {
            direct if is_shorter_round(axis, direct) => direct - direct.signum() * board.extent()[axis],
            direct => direct,
        });
        [Stroke { from, right, up }, Stroke { from: to, right: -right, up: if flips { up } else { -up } }]
    }
}

/// A chess set has two colours, so it serves for at most two kinds that move alike. The members of a
/// family are told apart by their marks.
fn chessman(kind: &KindInfo, kinds: &[KindInfo]) -> Option<Figure> {
    let man = Chessman::named(kind.chessman?).filter(|_| kind.name == kind.mark)?;
    let alike = kinds.iter().filter(|other| other.chessman == kind.chessman && other.name == other.mark);
    let is_black = match alike.collect::<Vec<_>>()[..] {
        // A solid shape reads best when it is small.
        [_] => true,
        [first, second] => (kind == first) == first.is_black_beside(second),
        _ => return None,
    };
    Some(Figure::Chessman { man, is_black })
}

/// A long name is cut to the shortest start that no other mark shares.
fn token(kind: &KindInfo, kinds: &[KindInfo]) -> Figure {
    let mark = &kind.mark;
    let is_unique = |start: &&str| kinds.iter().filter(|other| other.mark.starts_with(start)).count() == 1;
    let start = mark.char_indices().skip(1).map(|(end, _)| &mark[..end]).find(is_unique);
    Figure::Token(start.filter(|_| kind.name == *mark && mark.len() > 2).unwrap_or(mark).to_owned())
}
