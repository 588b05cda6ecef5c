//! A static site that works from disk, with no script and nothing fetched.
//!
//! Every word from a model goes through the template engine's escaping, and no file is named by one directly.

mod page;

use std::collections::HashSet;

use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::{Palette, Scene, svg};
use crate::answer::{Answer, Weights};
use crate::error::{Error, Result};
use crate::model::{Checked, Claim, Model};
use crate::puzzle::{Placement, Puzzle};
use page::Page;

/// What was found out about one model.
pub struct Chapter<'a> {
    pub model: &'a Model,
    pub claims: Vec<(Claim, Result<Checked>)>,
    pub galleries: Vec<Gallery>,
}

pub struct Gallery {
    pub puzzle: Puzzle,
    /// The count, as far as it got. Its solution is shown if there are no classes to show.
    pub answer: Answer,
    /// A member of each of the first classes, with the class's size.
    pub classes: Vec<(Placement, Option<u64>)>,
    /// Why nothing beats the optimum, if weights show that.
    pub weights: Option<Weights>,
}

impl Gallery {
    fn boards(&self) -> Vec<(&Placement, Option<u64>)> {
        match self.classes.is_empty() {
            true => self.answer.solution.iter().map(|placement| (placement, None)).collect(),
            false => self.classes.iter().map(|(placement, size)| (placement, *size)).collect(),
        }
    }
}

const STYLE: &str = include_str!("style.css");

const TEMPLATES: [(&str, &str); 5] = [
    ("layout.html", include_str!("layout.html")),
    ("errata-list.html", include_str!("errata-list.html")),
    ("index.html", include_str!("index.html")),
    ("errata.html", include_str!("errata.html")),
    ("model.html", include_str!("model.html")),
];

/// Each file's path and contents. A file comes before those that show it, and the index last.
pub fn site(title: &str, chapters: &[Chapter]) -> Result<Vec<(String, String)>> {
    let pages: Vec<Page> =
        chapters.iter().zip(slugs(chapters)).map(|(chapter, slug)| Page::new(chapter, slug)).collect();
    let mut files = vec![("style.css".to_owned(), STYLE.to_owned())];
    for (chapter, page) in chapters.iter().zip(&pages) {
        for (gallery, shown) in chapter.galleries.iter().zip(&page.galleries) {
            let drawn = gallery
                .boards()
                .into_iter()
                .map(|(board, _)| svg::sheet(&[Scene::new(&gallery.puzzle, board)], Palette::Colour));
            files.extend(shown.boards.iter().map(|board| board.file.clone()).zip(drawn));
            let weights = gallery
                .weights
                .iter()
                .map(|weights| svg::sheet(&[weights.scene(&gallery.puzzle)], Palette::Colour));
            files.extend(shown.weights.iter().map(|argument| argument.file.clone()).zip(weights));
        }
    }
    files.extend(html(title, &pages).map_err(|error| Error::Fault(format!("a template failed: {error}")))?);
    Ok(files)
}

/// Whether a file is from an earlier book, which a new one may replace. A style sheet that has been edited is the
/// user's, so if ours ever changes, the old one must still be known here.
pub fn is_ours(text: &str) -> bool {
    text.contains("<footer>Computed and drawn by dudeney ")
        || svg::is_ours(text)
        || text.lines().eq(STYLE.lines())
}

fn html(title: &str, pages: &[Page]) -> Result<Vec<(String, String)>, minijinja::Error> {
    let mut templates = Environment::new();
    TEMPLATES.iter().try_for_each(|&(name, source)| templates.add_template(name, source))?;
    templates.add_global("book", title);
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    let mut files = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let [previous, next] =
            [index.wrapping_sub(1), index + 1].map(|index| pages.get(index).map(|page| &page.link));
        let values = context! { page => Serde(page), previous => Serde(previous), next => Serde(next) };
        files.push((page.link.file.clone(), templates.get_template("model.html")?.render(values)?));
    }
    let values = context! { pages => Serde(pages) };
    for name in ["errata.html", "index.html"] {
        files.push((name.to_owned(), templates.get_template(name)?.render(values.clone())?));
    }
    Ok(files)
}

/// A name for each chapter's files that is safe in a path and a link, and differs from all others even on a
/// file system that ignores case.
fn slugs(chapters: &[Chapter]) -> Vec<String> {
    let mut taken: HashSet<String> = ["", "index", "errata"].map(str::to_owned).into();
    let slug = |chapter: &Chapter| {
        let name = chapter.model.name().to_ascii_lowercase();
        let words =
            name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("-");
        let (mut slug, mut copy) = (stem.clone(), 1);
        while !taken.insert(slug.clone()) {
            copy += 1;
            slug = format!("{stem}_{copy}");
        }
        slug
    };
    chapters.iter().map(slug).collect()
}
