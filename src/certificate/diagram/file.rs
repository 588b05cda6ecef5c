//! `diagrams.txt`. Its reader makes sure that each diagram is a function of the placement, with one path for each
//! placement that it accepts. Otherwise its rows could contradict each other, and any refutation would be empty.

use std::io::{self, Write};

use itertools::Itertools;
use num_rational::BigRational;

use super::miter::{Draw, Miter};
use super::nodes::{ACCEPT, Diagram, Node, REJECT, Scores};
use crate::certificate::DIAGRAMS;
use crate::error::{Error, Result};
use crate::export::legend::name;
use crate::logic::{Circuit, Variable};
use crate::problem::{Constraint, Problem};

pub fn write_diagrams(miter: &Miter, out: &mut dyn Write) -> io::Result<()> {
    weight_lines(miter.scores.as_ref()).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    for side in &miter.sides {
        writeln!(out, "diagram {} {} {}", side.shares[0], side.shares[1], side.description)?;
        writeln!(out, "order {}", side.order.iter().map(|&variable| name(variable)).format(" "))?;
        for (Node { variable, children: [low, high] }, number) in side.diagram.nodes.iter().zip(ACCEPT + 1..)
        {
            writeln!(out, "{number} {} {low} {high}", name(*variable))?;
        }
        writeln!(out, "root {}", side.diagram.root)?;
    }
    Ok(())
}

fn weight_lines(scores: Option<&Scores>) -> Vec<String> {
    let Some(Scores { constant, weights }) = scores else { return Vec::new() };
    let own = weights.iter().map(|(&variable, weights)| (name(variable), weights));
    let all = [("always".to_owned(), constant)].into_iter().chain(own);
    all.map(|(when, [cost, value])| format!("weight {when} {cost} {value}")).collect()
}

pub struct Reader<'a> {
    lines: std::str::Lines<'a>,
    /// That of the latest line.
    number: usize,
    weights: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Reader<'a> {
        Reader { lines: text.lines(), number: 0, weights: Vec::new() }
    }

    /// Fails unless the file has ended, and had the miter's weights.
    pub fn finish(mut self, miter: &Miter) -> Result<()> {
        if !self.next().is_empty() {
            return Err(self.flaw("the claim needs no more diagrams"));
        } else if self.weights != weight_lines(miter.scores.as_ref()) {
            return Err(Error::Rejected(format!("{DIAGRAMS} does not have the weights of the model")));
        }
        Ok(())
    }

    /// The words of the next line that has any, or none at the end.
    fn next(&mut self) -> Vec<&'a str> {
        for line in self.lines.by_ref() {
            self.number += 1;
            if !line.trim().is_empty() {
                return line.split_whitespace().collect();
            }
        }
        Vec::new()
    }

    fn flaw(&self, flaw: &str) -> Error {
        Error::Rejected(format!("{DIAGRAMS}, line {}: {flaw}", self.number))
    }
}

fn variable(word: &str) -> Option<Variable> {
    let number = word.strip_prefix('x')?.parse::<u32>().ok().filter(|&number| number < 1 << 30)?;
    Some(Variable::new(number.checked_sub(1)? as usize)).filter(|&variable| name(variable) == word)
}

impl Draw for Reader<'_> {
    fn order(&mut self, problem: &Problem, shares: &[BigRational; 2]) -> Result<Vec<Variable>> {
        let (is_first, mut words) = (self.number == 0, self.next());
        while is_first && words.first() == Some(&"weight") {
            self.weights.push(words.join(" "));
            words = self.next();
        }
        let heading = format!("diagram {} {}", shares[0], shares[1]);
        if words.iter().take(3).join(" ") != heading {
            return Err(self.flaw(&format!("expected `{heading}`")));
        }
        let order: Option<Vec<Variable>> = match self.next().split_first() {
            Some((&"order", names)) => names.iter().map(|word| variable(word)).collect(),
            _ => None,
        };
        let order = order.filter(|order| order.iter().copied().sorted().eq(problem.layout.variables()));
        order.ok_or_else(|| self.flaw("expected `order`, and each decision variable once"))
    }

    fn diagram(&mut self, _: &Circuit, _: &[Constraint], inputs: &[Variable]) -> Result<Diagram> {
        let (mut nodes, mut undecided) = (Vec::<Node>::new(), inputs.iter().rev());
        // The numbers of the nodes of the layer before, and of this one.
        let (mut below, mut layer) = (REJECT..REJECT, ACCEPT..ACCEPT + 1);
        loop {
            let (number, word, children) = match self.next()[..] {
                ["root", root] => {
                    let is_whole = |root: &usize| undecided.len() == 0 && layer.contains(root);
                    let root = root.parse().ok().filter(|root| *root == REJECT || is_whole(root));
                    let root = root.ok_or_else(|| self.flaw("the root must decide the first variable"))?;
                    return Ok(Diagram { nodes, root });
                }
                [number, word, low, high] => (number, word, [low, high]),
                _ => return Err(self.flaw("expected a node or `root`")),
            };
            if number.parse() != Ok(layer.end) {
                return Err(self.flaw(&format!("a node is missing or doubled: {} was due", layer.end)));
            }
            let variable = variable(word).ok_or_else(|| self.flaw("expected a variable"))?;
            if nodes.last().is_none_or(|last| last.variable != variable) {
                if undecided.next() != Some(&variable) {
                    return Err(self.flaw("the nodes must take each variable in turn, the last first"));
                }
                (below, layer) = (layer.clone(), layer.end..layer.end);
            }
            let child = |word: &str| word.parse().ok().filter(|it| *it == REJECT || below.contains(it));
            let [Some(low), Some(high)] = children.map(child) else {
                return Err(self.flaw("an edge must lead to 0, or to a node of the next variable"));
            };
            nodes.push(Node { variable, children: [low, high] });
            layer.end += 1;
        }
    }
}
