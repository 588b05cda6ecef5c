//! What the page is told. `web/src/library/protocol.ts` has the same types.

use serde::Serialize;

use super::editing::{Reading, Word};
use super::gallery::Entry;
use super::mistake::Mistake;
use super::play::{Table, write_position};
use crate::render::{Fields, Palette, Report, Scene, svg, tikz};
use crate::{Picture, Solution};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Message {
    Words {
        words: Vec<Word>,
    },
    Reading(Reading),
    Cells {
        rows: Vec<Vec<String>>,
    },
    Gallery {
        entries: Vec<Entry>,
    },
    Table(Table),
    /// What would be known if the run were stopped now.
    Progress {
        view: View,
        share: Option<f64>,
    },
    Answer(View),
    /// One of a list.
    Board {
        figure: Figure,
        json: String,
    },
    /// The end of a page of a list.
    PageEnd {
        has_more: bool,
    },
    Claim(ClaimRow),
    Term(TermRow),
    Warning {
        text: String,
    },
    Failure {
        text: String,
        mistake: Option<Mistake>,
    },
}

/// An answer, as the command line would print it, with pictures for its boards.
#[derive(Default, Serialize)]
pub struct View {
    pub fields: Fields,
    pub text: String,
    pub figures: Vec<Figure>,
    /// What `--json` would print.
    pub json: String,
}

impl View {
    pub fn of(report: &Report, solution: Option<&Solution>) -> View {
        View {
            fields: report.fields(),
            text: report.totals_by(),
            figures: solution.map(Figure::of_solution).into_iter().collect(),
            json: report.json().to_string(),
        }
    }
}

#[derive(Serialize)]
pub struct Figure {
    pub caption: String,
    pub svg: String,
    pub tikz: String,
    /// The board as text, if it is one that could be played on.
    pub position: Option<String>,
}

impl Figure {
    pub fn of_scene(scene: Scene) -> Figure {
        let scenes = &[scene];
        let (svg, tikz) = (svg::sheet(scenes, Palette::Colour), tikz::sheet(scenes, Palette::Colour));
        Figure { caption: String::new(), svg, tikz, position: None }
    }

    pub fn of_picture(picture: &Picture) -> Figure {
        Figure::of_scene(picture.scene())
    }

    pub fn of_solution(solution: &Solution) -> Figure {
        Figure::of_scene(solution.scene()).showing(solution)
    }

    pub fn showing(self, solution: &Solution) -> Figure {
        Figure { position: Some(write_position(&solution.puzzle, &solution.placement)), ..self }
    }

    pub fn captioned(self, caption: String) -> Figure {
        Figure { caption, ..self }
    }
}

#[derive(Serialize)]
pub struct ClaimRow {
    pub id: String,
    pub line: usize,
    pub holds: bool,
    /// What was computed, or else why nothing was.
    pub value: String,
    pub expected: Option<String>,
    pub printed: Option<String>,
    pub json: String,
}

/// One entry of a sweep.
#[derive(Serialize)]
pub struct TermRow {
    pub point: Vec<(String, i64)>,
    pub status: &'static str,
    /// In digits, since it may be large.
    pub term: Option<String>,
    pub time: String,
    pub json: String,
}
