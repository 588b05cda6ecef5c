//! Rules that cannot hold together, in words and as JSON.

use itertools::Itertools;

use super::json::{self, Record};
use super::{Fields, quantity, quote_rule};
use crate::answer::Outsider;
use crate::puzzle::{Origin, Puzzle};

pub struct Conflict<'a> {
    /// The model's file.
    pub file: &'a str,
    pub puzzle: &'a Puzzle,
    pub rules: Vec<&'a Origin>,
    pub is_minimal: bool,
    /// The bound on the objective that the question set.
    pub bound: Option<i64>,
    pub on_word_of: Option<Outsider>,
}

impl Conflict<'_> {
    pub fn json(&self) -> Record {
        json::about(self.puzzle)
            .with("status", if self.is_minimal { "impossible" } else { "stopped" })
            .maybe("on_word_of", self.on_word_of)
            .with("rules", self.rules.iter().copied().map(json::rule).collect_vec())
            .with("minimal", self.is_minimal)
            .with("given", self.given().iter().map(json::rule).collect_vec())
    }

    pub fn fields(&self) -> Fields {
        let word = self.on_word_of.map(|outsider| format!(", {outsider}")).unwrap_or_default();
        let status = format!("impossible: there is no solution{}{word}", self.within());
        Fields::about(self.puzzle).with("status", status)
    }

    /// The rules, and then what is taken as given.
    pub fn blame(&self) -> String {
        let quote = |origin| quote_rule(self.file, origin);
        let mut text = format!("{}\n", lead_in(self.rules.len(), self.is_minimal));
        for statement in self.rules.chunk_by(|a, b| a.span == b.span) {
            text += &format!("  {}\n", quote(statement[0]));
            let instances = statement.iter().flat_map(|rule| &rule.instance);
            text.extend(instances.map(|values| format!("      for {values}\n")));
        }
        let objective = self.puzzle.objective.as_ref().filter(|_| self.bound.is_some());
        let bound = objective.map(|goal| format!("{}, with a value{}", quote(&goal.origin), self.within()));
        let implied = self.given();
        let given = bound.into_iter().chain(implied.iter().map(quote)).join("\n  ");
        if !given.is_empty() {
            text += &format!("\nGiven:\n  {given}\n");
        }
        text
    }

    /// What the declarations imply, each once.
    fn given(&self) -> Vec<Origin> {
        let implied = self.puzzle.rules.iter().map(|rule| &rule.origin).filter(|origin| origin.implied);
        let given = implied.unique_by(|origin| (origin.line, &origin.label));
        given.map(|origin| Origin { instance: None, ..origin.clone() }).collect()
    }

    fn within(&self) -> String {
        self.bound.map(|bound| format!(" of {bound} or better")).unwrap_or_default()
    }
}

fn lead_in(rules: usize, is_minimal: bool) -> String {
    match (rules, is_minimal) {
        (0, _) => "No `require` is to blame: there is none even without them.".to_owned(),
        (1, true) => "This rule cannot hold:".to_owned(),
        (_, true) => format!("These {rules} rules cannot hold together, but any {} of them can:", rules - 1),
        (_, false) => {
            format!("Stopped with {} in conflict; fewer may be enough:", quantity(rules, "rule", "rules"))
        }
    }
}
