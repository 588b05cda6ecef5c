//! A chapter as the plain words that the templates lay out.

use itertools::Itertools;
use serde::Serialize;

use super::{Chapter, Gallery};
use crate::answer::Status;
use crate::error::{Error, Result};
use crate::lang::highlight;
use crate::model::{Checked, Claim};
use crate::puzzle::Sense;
use crate::render::words::{quantity, title};

#[derive(Serialize)]
pub struct Page {
    pub link: Link,
    name: String,
    /// The paragraphs of the opening comment, after its first line.
    statement: Vec<String>,
    source: Vec<Vec<Token>>,
    claims: Vec<ClaimRow>,
    pub galleries: Vec<Wall>,
}

#[derive(Serialize)]
pub struct Link {
    pub file: String,
    title: String,
}

#[derive(Serialize)]
struct Token {
    class: Option<String>,
    text: String,
}

#[derive(Default, Serialize)]
struct ClaimRow {
    id: String,
    case: Option<String>,
    line: usize,
    text: String,
    /// `holds`, `fails`, `error` or `unchecked`.
    verdict: &'static str,
    value: Option<String>,
    /// The printed figure, only if it was shown to be wrong.
    printed: Option<String>,
    error: Option<String>,
}

/// A gallery's boards and the words above them.
#[derive(Serialize)]
pub struct Wall {
    heading: String,
    summary: String,
    /// Whether a board needs more than the usual room.
    wide: bool,
    pub boards: Vec<Exhibit>,
    pub weights: Option<Argument>,
}

/// A proof by weights.
#[derive(Serialize)]
pub struct Argument {
    pub file: String,
    lines: Vec<String>,
    sentences: String,
}

#[derive(Serialize)]
pub struct Exhibit {
    pub file: String,
    caption: String,
}

impl Page {
    pub fn new(chapter: &Chapter, slug: String) -> Page {
        let model = chapter.model;
        let statement = model.statement();
        let lines = statement.trim().lines().skip(1).map(str::trim).collect_vec();
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        let walls = chapter.galleries.iter().zip(1..).map(|(gallery, number)| wall(gallery, &slug, number));
        Page {
            link: Link { file: format!("{slug}.html"), title: title(model) },
            name: model.name().to_owned(),
            statement: paragraphs.map(|lines| lines.join(" ")).collect(),
            source: source(model.text()),
            claims: chapter.claims.iter().map(|(claim, checked)| claim_row(claim, checked)).collect(),
            galleries: walls.collect(),
        }
    }
}

/// The tokens of each line.
fn source(text: &str) -> Vec<Vec<Token>> {
    let (mut stretches, mut done) = (Vec::new(), 0);
    for (span, class) in highlight(text) {
        let class = format!("{class:?}").to_lowercase();
        stretches.extend([(None, &text[done..span.start]), (Some(class), &text[span.clone()])]);
        done = span.end;
    }
    stretches.push((None, text[done..].trim_end()));
    let mut lines = vec![Vec::new()];
    for (class, stretch) in stretches {
        for (index, part) in stretch.split('\n').enumerate() {
            lines.extend((index > 0).then(Vec::new));
            let token =
                (!part.is_empty()).then(|| Token { class: class.clone(), text: part.replace('\r', "") });
            lines.last_mut().expect("there is a first line").extend(token);
        }
    }
    lines
}

fn claim_row(claim: &Claim, checked: &Result<Checked>) -> ClaimRow {
    let id = claim.id.clone();
    let text = claim.text.strip_prefix(&format!("claim \"{id}\": ")).unwrap_or(&claim.text).to_owned();
    let row = ClaimRow { id, case: claim.case.clone(), line: claim.line, text, ..ClaimRow::default() };
    match checked {
        Ok(checked) => ClaimRow {
            verdict: if checked.holds { "holds" } else { "fails" },
            value: Some(checked.value.to_string()),
            printed: checked.printed.as_ref().filter(|_| checked.holds).map(ToString::to_string),
            ..row
        },
        Err(Error::Stopped) => ClaimRow { verdict: "unchecked", ..row },
        Err(error) => ClaimRow {
            verdict: "error",
            error: Some(console::strip_ansi_codes(&error.to_string()).into()),
            ..row
        },
    }
}

fn wall(gallery: &Gallery, slug: &str, number: usize) -> Wall {
    let board = gallery.puzzle.layout.board;
    let exhibit = |((_, size), place): ((_, Option<u64>), usize)| Exhibit {
        file: format!("boards/{slug}.{number}.{place}.svg"),
        caption: match size {
            Some(size) => format!("Class {place}: {}", quantity(size, "solution", "solutions")),
            None if gallery.puzzle.objective.is_some() => "The best board found".to_owned(),
            None => "One solution".to_owned(),
        },
    };
    Wall {
        heading: gallery.puzzle.variant.settings().join(", "),
        summary: summary(gallery),
        wide: board.levels > 1 || board.files > 12,
        boards: gallery.boards().into_iter().zip(1..).map(exhibit).collect(),
        weights: gallery.weights.as_ref().map(|weights| Argument {
            file: format!("boards/{slug}.{number}.weights.svg"),
            lines: weights.lines(&gallery.puzzle),
            sentences: weights.sentences(&gallery.puzzle).join(" "),
        }),
    }
}

fn summary(Gallery { puzzle, answer, classes, .. }: &Gallery) -> String {
    let word = answer.on_word_of().map(|outsider| format!("This is {outsider}."));
    if answer.status == Status::Impossible {
        return ["There is no solution.".to_owned()].into_iter().chain(word).join(" ");
    }
    let optimum = puzzle.objective.as_ref().zip(answer.optimum).map(|(objective, optimum)| {
        format!(
            "The {} is {optimum}.",
            if objective.sense == Sense::Minimize { "minimum" } else { "maximum" }
        )
    });
    let count = match answer.total.as_ref().zip(answer.fundamental()) {
        Some((total, fundamental)) => {
            let is_partial = !classes.is_empty() && fundamental > classes.len().into();
            let shown =
                if is_partial { format!("; here are the first {}", classes.len()) } else { String::new() };
            format!(
                "{} in {}{shown}.",
                quantity(total, "solution", "solutions"),
                quantity(fundamental, "class", "classes")
            )
        }
        None => "The solutions were not all counted in the time allowed.".to_owned(),
    };
    let asymmetry = answer.symmetries.filter(|_| answer.classes_of.is_some());
    optimum
        .into_iter()
        .chain([count])
        .chain(asymmetry.map(|it| format!("Note that {it}.")))
        .chain(word)
        .join(" ")
}
