//! Recomputes each model's claims and boards, and writes them out as a site.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use crate::answer::{self, Options, Status};
use crate::draft::{Draft, expect_replaceable};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::puzzle::Variant;
use crate::render::book::{self, Chapter, Gallery};
use crate::runtime::Control;
use crate::scratch::locked;

/// The classes that one gallery shows.
const MOST_CLASSES: usize = 24;

/// A static site of models, their claims and their boards.
#[derive(Clone, Copy)]
pub struct Book<'a> {
    /// Heads every page.
    pub title: &'a str,
    /// How long to count, and then to look for boards, for each gallery.
    pub gallery_time: Duration,
    /// Is told what each piece of work is about, and given the control that follows it.
    pub on_work: &'a dyn Fn(&str, &Control),
}

impl Book<'_> {
    /// Writes the site, and says of each claim in turn whether it holds. A run that is stopped leaves holes, which
    /// the pages mark; but rather than replace an earlier book with that, it gives [`Error::Stopped`].
    pub fn write(
        &self,
        models: &[super::Model],
        folder: &Path,
        options: &Options,
    ) -> Result<Vec<Result<bool>>> {
        let chapters = Mutex::default();
        self.begin(models, folder, &chapters)?;
        self.compute(&chapters, options)?;
        self.publish(&locked(&chapters), folder, &options.control)
    }

    /// Makes an empty chapter for each model, and finds what is in the way before the work starts.
    pub(crate) fn begin<'m>(
        &self,
        models: &'m [super::Model],
        folder: &Path,
        chapters: &Mutex<Vec<Chapter<'m>>>,
    ) -> Result<()> {
        let mut chapters = locked(chapters);
        for super::Model(model) in models {
            let claims = model.claims().into_iter().map(|claim| (claim, Err(Error::Stopped))).collect();
            chapters.push(Chapter { model, claims, galleries: Vec::new() });
        }
        std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        let pages = book::site(self.title, &chapters)?;
        pages.iter().try_for_each(|(name, _)| expect_replaceable(&folder.join(name), book::is_ours))
    }

    /// Fills the chapters in bit by bit, so that they can be published at any moment.
    pub(crate) fn compute(&self, chapters: &Mutex<Vec<Chapter>>, options: &Options) -> Result<()> {
        let options = &Options { bound: None, classes: true, ..options.clone() };
        options.warn_of_outsider();
        let models = locked(chapters).iter().map(|chapter| chapter.model).collect_vec();
        for (index, model) in models.into_iter().enumerate() {
            let (mut checked, mut measured) = (0, Vec::new());
            let checking = Options { control: options.control.child_without_progress(), ..options.clone() };
            (self.on_work)(model.name(), &checking.control);
            unless_stopped(&options.control, || {
                answer::check(
                    std::slice::from_ref(model),
                    &|_| true,
                    &Default::default(),
                    &checking,
                    &mut |report| {
                        measured.extend(report.measured);
                        locked(chapters)[index].claims[checked].1 = report.checked;
                        checked += 1;
                        ControlFlow::Continue(())
                    },
                )
            })?;
            let variants = unless_stopped(&options.control, || Ok(worth_showing(model, measured)))?;
            for variant in variants.into_iter().flatten() {
                let gallery = unless_stopped(&options.control, || self.gallery(model, &variant, options))?;
                locked(chapters)[index].galleries.extend(gallery);
            }
        }
        Ok(())
    }

    pub(crate) fn publish(
        &self,
        chapters: &[Chapter],
        folder: &Path,
        control: &Control,
    ) -> Result<Vec<Result<bool>>> {
        if folder.join("index.html").exists() {
            control.check()?;
        }
        // No page is replaced until all are written, so that a full disk leaves the earlier book whole.
        let mut drafts = Vec::new();
        for (name, contents) in book::site(self.title, chapters)? {
            let path = folder.join(name);
            let folder = path.parent().unwrap_or(folder);
            std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
            drafts.push(Draft::new(&path, book::is_ours, &|out| out.write_all(contents.as_bytes()))?);
        }
        drafts.into_iter().try_for_each(Draft::put_in_place)?;
        Ok(Book::verdicts(chapters))
    }

    pub(crate) fn verdicts(chapters: &[Chapter]) -> Vec<Result<bool>> {
        let claims = chapters.iter().flat_map(|chapter| &chapter.claims);
        claims.map(|(_, checked)| checked.clone().map(|checked| checked.holds)).collect()
    }

    fn gallery(&self, model: &Model, variant: &Variant, run: &Options) -> Result<Gallery> {
        let puzzle = model.puzzle(variant)?;
        let activity = puzzle.heading();
        let options = || {
            let control = run.control.child_with_deadline(self.gallery_time);
            (self.on_work)(&activity, &control);
            Options { control, ..run.clone() }
        };
        let mut answer = answer::count(&puzzle, &options())?;
        let mut classes = Vec::new();
        if answer.status != Status::Impossible {
            unless_stopped(&run.control, || {
                answer::list(&puzzle, &options(), true, &mut |placement, size| {
                    classes.push((placement.clone(), size));
                    if classes.len() < MOST_CLASSES {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                })
            })?;
        }
        if answer.status != Status::Impossible && classes.is_empty() && answer.solution.is_none() {
            answer.solution = answer::solve(&puzzle, &options())?.solution;
        }
        let better =
            puzzle.objective.as_ref().zip(answer.optimum).map(|(goal, best)| best - goal.sense.orient(1));
        let weigh =
            |bound| unless_stopped(&run.control, || answer::weigh(&puzzle, bound, &options().control));
        let weights = better.map(weigh).transpose()?.flatten().flatten();
        Ok(Gallery { puzzle, answer, classes, weights })
    }
}

/// Work that is stopped leaves a hole in the book, which says so.
fn unless_stopped<T>(control: &Control, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match control.check().and_then(|()| work()) {
        Err(Error::Stopped) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// One puzzle for each case that the claims measure: the case as it stands if they measure that, and
/// otherwise the last that they do. A model's own rules may be only the part that its cases share.
fn worth_showing(model: &Model, measured: Vec<Variant>) -> Vec<Variant> {
    if measured.is_empty() {
        let cases = model.cases().into_iter().map(|case| Variant { case: Some(case), ..Variant::default() });
        let cases = cases.filter(|case| model.puzzle(case).is_ok()).collect_vec();
        let stands_alone = cases.is_empty() || model.puzzle(&Variant::default()).is_ok();
        return if stands_alone { vec![Variant::default()] } else { cases };
    }
    let choose = |case: &Option<String>| {
        let as_it_stands = model.puzzle(&Variant { case: case.clone(), ..Variant::default() }).ok();
        let as_it_stands =
            as_it_stands.map(|puzzle| puzzle.variant).filter(|variant| measured.contains(variant));
        as_it_stands.or_else(|| measured.iter().rfind(|variant| variant.case == *case).cloned())
    };
    measured.iter().map(|variant| &variant.case).unique().filter_map(choose).collect()
}
