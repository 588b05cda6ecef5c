//! The built-in models, each with a picture. The site's build asks for these once.

use std::time::Duration;

use serde::Serialize;

use super::host::send;
use super::message::Message;
use crate::error::Result;
use crate::render::{Palette, svg};
use crate::{Control, Model, Options};

/// Any board will do for a picture, so a search for the best is cut short.
const TIME_FOR_A_BOARD: Duration = Duration::from_secs(1);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    name: String,
    title: String,
    text: String,
    /// The case to open it in.
    case: String,
    svg: String,
    /// Whether the picture shows an answer.
    is_solved: bool,
}

pub fn all() -> Result<()> {
    let entries = Model::built_in()?.iter().map(entry).collect::<Result<_>>()?;
    send(Message::Gallery { entries });
    Ok(())
}

fn entry(model: &Model) -> Result<Entry> {
    // A model's own rules may be only the part that its cases share. Its first claim is on a whole puzzle.
    let case = model.0.claims().into_iter().next().and_then(|claim| claim.case);
    let puzzle = model.puzzle(case.as_deref(), &[])?;
    let control = Control::with_time_limit(Some(TIME_FOR_A_BOARD));
    let solution = match puzzle.ground.clues.is_empty() {
        true => puzzle.solve(&Options { threads: 1, control, ..Options::default() })?.solution,
        false => None,
    };
    let picture = solution.as_ref().map_or_else(|| puzzle.unsolved(), |solution| solution.picture());
    Ok(Entry {
        name: model.name().into(),
        title: model.title(),
        text: model.text().into(),
        case: case.unwrap_or_default(),
        svg: svg::sheet(&[picture.scene().with_coordinates(false)], Palette::Colour),
        is_solved: solution.is_some(),
    })
}
