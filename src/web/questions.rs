//! The questions that have one answer.

use std::sync::Arc;

use super::host::send;
use super::message::{Figure, Message, View};
use super::request::{Request, Subject};
use super::watch;
use crate::error::{Error, Result};
use crate::platform::Instant;
use crate::position::read_partial;
use crate::render::{Conflict, Fields, Report, duration};
use crate::{Answer, Control, Explanation, Options, Puzzle, Status, Weights, answer};

/// One question, from the moment that it was asked.
#[derive(Clone)]
pub struct Asking {
    pub subject: Subject,
    bound: Option<i64>,
    began: Instant,
}

impl Asking {
    pub fn new(request: &Request) -> Asking {
        Asking { subject: request.subject.clone(), bound: request.bound, began: Instant::now() }
    }

    pub fn seconds(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    pub fn report<'a>(&self, puzzle: &'a Puzzle, answer: &'a answer::Answer) -> Report<'a> {
        let (ground, asked_for, seconds) = (&*puzzle.ground, self.bound, self.seconds());
        let (model, variant) = (&ground.name, &ground.variant);
        Report { model, variant, puzzle: Some(ground), asked_for, symmetric: &[], answer, seconds }
    }

    fn view(&self, puzzle: &Puzzle, answer: &Answer) -> View {
        View::of(&self.report(puzzle, &answer.full), answer.solution.as_ref())
    }

    /// Keeps sending the best board, the bound and the count so far.
    pub fn watch(&self, puzzle: &Puzzle, control: &Control) {
        self.watch_as(puzzle, control, Asking::view);
    }

    fn watch_as(&self, puzzle: &Puzzle, control: &Control, view: fn(&Asking, &Puzzle, &Answer) -> View) {
        let (asking, puzzle, control) = (self.clone(), puzzle.clone(), control.clone());
        watch::begin(move || {
            if let Ok(answer) = puzzle.answer_so_far(&control) {
                send(Message::Progress {
                    view: view(&asking, &puzzle, &answer),
                    share: control.progress().share,
                });
            }
        });
    }

    /// The subject's puzzle, which is then watched.
    pub fn begin(&self, options: &Options) -> Result<Puzzle> {
        self.subject.puzzle(options).inspect(|puzzle| self.watch(puzzle, &options.control))
    }

    pub fn solve(&self, options: &Options) -> Result<()> {
        let puzzle = self.begin(options)?;
        send(Message::Answer(self.view(&puzzle, &puzzle.solve(options)?)));
        Ok(())
    }

    pub fn count(&self, by: &str, classes: bool, options: &Options) -> Result<()> {
        let mut model = self.subject.model()?;
        if !by.trim().is_empty() {
            model = model.counting_by(self.subject.case(), by)?;
        }
        let puzzle = model.ground_under(&self.subject.variant(&model)?, options)?;
        self.watch(&puzzle, &options.control);
        let answer = puzzle.count(&Options { classes, ..options.clone() })?;
        send(Message::Answer(self.view(&puzzle, &answer)));
        Ok(())
    }

    pub fn unique(&self, options: &Options) -> Result<()> {
        let puzzle = self.begin(options)?;
        let (answer, second) = puzzle.solve_unique(options)?;
        let mut view = self.view(&puzzle, &answer);
        let other = second.as_ref().map(|second| second.as_ref().map(|second| &second.placement));
        view.json = self.report(&puzzle, &answer.full).json_with_second(other).to_string();
        match (&answer.solution, &second) {
            (Some(first), Some(Some(second))) => {
                let differences = first.placement.differences(&second.placement, &puzzle.ground.layout);
                let figures = [first, second].into_iter().zip(1..).map(|(solution, number)| {
                    let figure = Figure::of_scene(solution.scene().marking(differences.clone()));
                    figure.showing(solution).captioned(format!("solution {number}"))
                });
                view.figures = figures.collect();
                view.fields = view.fields.with("unique", "no: these two differ on the marked squares");
            }
            (_, Some(None)) => view.fields = view.fields.with("unique", "yes: there is no other solution"),
            _ => {}
        }
        send(Message::Answer(view));
        Ok(())
    }

    pub fn facts(&self, position: Option<&str>, options: &Options) -> Result<()> {
        let puzzle = self.subject.puzzle(options)?;
        let facts = match position {
            Some(position) => puzzle.facts_from("position", position, options)?,
            None => puzzle.facts(options)?,
        };
        let answer = facts.full.answer();
        let report = self.report(&puzzle, &answer);
        send(Message::Answer(View {
            fields: facts.full.fields(&report, &facts.notes, position.is_some()),
            figures: facts.picture().iter().map(Figure::of_picture).collect(),
            json: facts.full.json(&report).to_string(),
            ..View::default()
        }));
        Ok(())
    }

    pub fn explain(&self, options: &Options) -> Result<()> {
        let puzzle = self.subject.puzzle(options)?;
        let (asking, watched, control) = (self.clone(), puzzle.clone(), options.control.clone());
        watch::begin(move || {
            if let Ok(explanation) = watched.explanation_so_far(&control) {
                send(Message::Progress { view: asking.explanation(&watched, explanation), share: None });
            }
        });
        send(Message::Answer(self.explanation(&puzzle, puzzle.explain(options)?)));
        Ok(())
    }

    fn explanation(&self, Puzzle { ground: puzzle, .. }: &Puzzle, explanation: Explanation) -> View {
        match explanation {
            Explanation::Solution(solution) => {
                let fields =
                    Fields::about(puzzle).with("status", "there is a solution, so no rules conflict");
                let figures = vec![Figure::of_solution(&solution)];
                View { fields: fields.maybe("score", solution.score()), figures, ..View::default() }
            }
            Explanation::Conflict { rules, is_minimal, weights, on_word_of } => {
                let (file, rules) = (&self.subject.file(), rules.iter().map(|rule| &rule.origin).collect());
                let conflict = Conflict { file, puzzle, rules, is_minimal, bound: self.bound, on_word_of };
                let proof = weights.as_ref().map(|weights| format!("\nA proof by weights:\n{weights}"));
                View {
                    fields: conflict.fields(),
                    text: conflict.blame() + proof.unwrap_or_default().as_str(),
                    figures: weights.iter().map(|weights| Figure::of_picture(&weights.picture())).collect(),
                    json: conflict.json().maybe("weights", weights.as_ref().map(Weights::json)).to_string(),
                }
            }
        }
    }

    /// The best way to finish a position.
    pub fn finish(&self, position: &str, options: &Options) -> Result<()> {
        let whole = self.subject.puzzle(options)?;
        let partial = read_partial(&whole.ground, "position", position)?;
        if let Err(misstep) = partial.drawn {
            return Err(Error::Input(misstep.why));
        }
        let puzzle = Puzzle { ground: Arc::new(answer::starting_from(&whole.ground, &partial)), ..whole };
        self.watch_as(&puzzle, &options.control, Asking::completion);
        let answer = puzzle.solve(&Options { bound: None, ..options.clone() })?;
        send(Message::Answer(self.completion(&puzzle, &answer)));
        Ok(())
    }

    /// Its optimum is only that of the position, so it is not called one.
    fn completion(&self, puzzle: &Puzzle, answer: &Answer) -> View {
        let standing = match (answer.status, &answer.solution) {
            (_, Some(_)) => "can be finished",
            (Status::Impossible, _) => "cannot be finished",
            _ => "it is not known whether it can be finished",
        };
        let fields = Fields::about(&puzzle.ground)
            .with("position", format!("{standing} ({})", duration(self.seconds())))
            .maybe("score", answer.optimum.map(|score| format!("{score}, the best from this position")))
            .maybe("score", answer.best.map(|score| format!("{score}, the best so far from this position")));
        View { fields, figures: answer.solution.iter().map(Figure::of_solution).collect(), ..View::default() }
    }
}
