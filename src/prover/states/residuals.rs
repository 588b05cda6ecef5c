//! What is left of each row once some variables are decided, and how a state changes when one more is.
//!
//! A *layer* is an input and then the gates that it is the last to settle. Each of those has a *level*. A gate's own rows
//! are *facts*, which hold whatever the placement, and so give the gate its value when its level comes.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::error::{Error, Result};
use crate::logic::{Circuit, Gate, Inequality, Literal, Term, Variable};
use crate::runtime::Context;

const MOST_RESIDUALS: usize = 2_000_000;

/// Residuals are numbered in order of level.
pub type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// The proof may assume it.
    Fact,
    /// The proof must say whether it holds.
    Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// The row with this index among those that were given.
    Given(usize),
    /// The row with this index in [`Gate::rows`].
    Gate(Variable, usize),
}

/// That the last terms of a row add up to at least `need`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Residual {
    /// That of its first term.
    pub level: usize,
    pub role: Role,
    suffix: usize,
    pub need: i64,
    /// Given if it is a whole row.
    pub origin: Option<Origin>,
}

/// A list of terms. Equal lists are shared, so rows that end alike have the same residuals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Suffix {
    first: Term,
    rest: Option<usize>,
    total: i64,
    last: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rest<R = Id> {
    Met,
    Broken,
    Left(R),
}

/// What a transition makes of a residual.
#[derive(Clone, Copy)]
pub enum Use {
    /// It gives a gate its value, or it is broken.
    Tight(Id),
    /// Its first variable has this value.
    Step(Id, bool),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// The input's value breaks a residual by itself.
    Refused,
    /// A gate's value does.
    Broken,
    /// With the weight that the layer saves.
    Open(i64),
}

pub struct Residuals {
    /// By level.
    pub variables: Vec<Variable>,
    /// By level, the term of the savings.
    pub savings: Vec<Option<Term>>,
    /// By level, the whole rows that begin there, and the first id of a later level.
    starts: Vec<Vec<Id>>,
    ends: Vec<Id>,
    /// The levels of each.
    pub layers: Vec<Range<usize>>,
    pub all: Vec<Residual>,
    /// By residual, and by the value of its first variable.
    rests: Vec<[Rest; 2]>,
    suffixes: IndexSet<Suffix, FxBuildHasher>,
}

impl Residuals {
    /// `inputs` is the order. The `savings` are a sum that the transitions add up.
    pub fn new(
        circuit: &Circuit,
        (given, role): (&[&Inequality], Role),
        savings: &[Term],
        inputs: &[Variable],
        context: Context,
    ) -> Result<Residuals> {
        let read = given.iter().flat_map(|row| row.terms()).chain(savings).map(|term| term.literal);
        let (variables, layers) = arrange(circuit, read, inputs)?;
        let mut levels = vec![0; circuit.variables()];
        variables.iter().enumerate().for_each(|(level, variable)| levels[variable.index()] = level);
        let mut builder = Builder { levels: &levels, suffixes: IndexSet::default() };

        let mut found = IndexSet::<Residual, FxBuildHasher>::default();
        for (index, row) in given.iter().enumerate() {
            found.extend(builder.whole(row, role, Origin::Given(index))?);
        }
        for &variable in &variables {
            let rows = circuit.gate(variable).map_or(Ok(Vec::new()), |gate| gate.rows(variable))?;
            for (index, row) in rows.iter().enumerate() {
                found.extend(builder.whole(row, Role::Fact, Origin::Gate(variable, index))?);
            }
        }
        let mut next = 0;
        while let Some(&residual) = found.get_index(next) {
            for value in [false, true] {
                if let Rest::Left(rest) = builder.rest(residual, value) {
                    found.insert(rest);
                }
            }
            next += 1;
            if next > MOST_RESIDUALS {
                return Err(Error::TooLarge("the sums have too many values for a diagram".into()));
            } else if next.is_multiple_of(1024) {
                context.spend(300_000)?;
            }
        }
        found.sort_unstable();

        let mut rest = |residual: Residual, value| match builder.rest(residual, value) {
            Rest::Met => Rest::Met,
            Rest::Broken => Rest::Broken,
            Rest::Left(rest) => Rest::Left(found.get_index_of(&rest).expect("it has been found") as Id),
        };
        let rests = found.iter().map(|&residual| [false, true].map(|value| rest(residual, value))).collect();
        let (mut starts, mut by_level) = (vec![Vec::new(); variables.len()], vec![None; variables.len()]);
        for (residual, id) in found.iter().zip(0..).filter(|(residual, _)| residual.origin.is_some()) {
            starts[residual.level].push(id);
        }
        savings.iter().for_each(|&term| by_level[levels[term.literal.variable().index()]] = Some(term));
        let ends = (0..variables.len()).map(|level| found.partition_point(|it| it.level <= level) as Id);
        Ok(Residuals {
            ends: ends.collect(),
            variables,
            savings: by_level,
            starts,
            layers,
            all: found.into_iter().collect(),
            rests,
            suffixes: builder.suffixes,
        })
    }

    pub fn input(&self, layer: usize) -> Variable {
        self.variables[self.layers[layer].start]
    }

    /// The whole rows that begin in a layer.
    pub fn starting(&self, layer: usize) -> impl Iterator<Item = Id> {
        self.starts[self.layers[layer].clone()].iter().flatten().copied()
    }

    pub fn role(&self, id: Id) -> Role {
        self.all[id as usize].role
    }

    pub fn rest(&self, id: Id, value: bool) -> Rest {
        self.rests[id as usize][usize::from(value)]
    }

    pub fn terms(&self, id: Id) -> Vec<Term> {
        let first = &self.suffixes[self.all[id as usize].suffix];
        let suffixes = std::iter::successors(Some(first), |suffix| Some(&self.suffixes[suffix.rest?]));
        suffixes.map(|suffix| suffix.first).collect()
    }

    /// Whether the terms of `rest` are exactly the later ones of `id`.
    pub fn is_tail(&self, id: Id, rest: Id) -> bool {
        self.suffixes[self.all[id as usize].suffix].rest == Some(self.all[rest as usize].suffix)
    }

    /// Takes a state, which is sorted, through a layer whose input has this value.
    pub fn advance(&self, layer: usize, value: bool, state: &mut Vec<Id>, uses: &mut Vec<Use>) -> Outcome {
        let (levels, mut passed, mut saved) = (self.layers[layer].clone(), 0, 0);
        uses.clear();
        for level in levels.clone() {
            let waiting = passed..passed + state[passed..].partition_point(|&id| id < self.ends[level]);
            let current = || state[waiting.clone()].iter().chain(&self.starts[level]).copied();
            let mut value = value;
            if level > levels.start {
                let forces =
                    |&id: &Id| self.role(id) == Role::Fact && self.rests[id as usize].contains(&Rest::Broken);
                let id = current().find(forces).expect("a gate's rows settle it");
                value = self.rest(id, false) == Rest::Broken;
                uses.push(Use::Tight(id));
            }
            if let Some(id) = current().find(|&id| self.rest(id, value) == Rest::Broken) {
                uses.push(Use::Tight(id));
                return if level > levels.start { Outcome::Broken } else { Outcome::Refused };
            }
            let first_step = uses.len();
            uses.extend(current().map(|id| Use::Step(id, value)));
            passed = waiting.end;
            for &step in &uses[first_step..] {
                if let Use::Step(id, _) = step
                    && let Rest::Left(rest) = self.rest(id, value)
                    && let Err(place) = state[passed..].binary_search(&rest)
                {
                    state.insert(passed + place, rest);
                }
            }
            saved += self.savings[level]
                .filter(|term| term.literal.is_positive() == value)
                .map_or(0, |it| it.weight);
        }
        state.drain(..passed);
        Outcome::Open(saved)
    }
}

/// The variable of each level, and the levels of each layer. Only the gates that some literals read are there.
fn arrange(
    circuit: &Circuit,
    read: impl Iterator<Item = Literal>,
    inputs: &[Variable],
) -> Result<(Vec<Variable>, Vec<Range<usize>>)> {
    let (is_needed, mut layer_of) = (circuit.cone(read), vec![0; circuit.variables()]);
    let mut members = inputs.iter().map(|&input| vec![input]).collect_vec();
    inputs.iter().enumerate().for_each(|(layer, input)| layer_of[input.index()] = layer);
    for (variable, gate) in circuit.gates().filter(|(variable, _)| is_needed[variable.index()]) {
        let last = gate.inputs().map(|input| layer_of[input.variable().index()]).max();
        let last = last.filter(|_| !matches!(gate, Gate::Connected(_)));
        layer_of[variable.index()] = last.ok_or_else(|| Error::declined("a gate has no rows"))?;
        members[layer_of[variable.index()]].push(variable);
    }
    let ends = members.iter().scan(0, |end, members| {
        *end += members.len();
        Some(*end - members.len()..*end)
    });
    let layers = ends.collect();
    Ok((members.concat(), layers))
}

struct Builder<'a> {
    /// By variable.
    levels: &'a [usize],
    suffixes: IndexSet<Suffix, FxBuildHasher>,
}

impl Builder<'_> {
    /// `None` if the row always holds.
    fn whole(&mut self, row: &Inequality, role: Role, origin: Origin) -> Result<Option<Residual>> {
        if row.as_constant() == Some(false) {
            return Err(Error::declined("a row never holds"));
        }
        let terms = row.terms().iter().sorted_by_key(|term| self.levels[term.literal.variable().index()]);
        let suffix = terms.rfold(None, |rest, &term| Some(self.prepend(term, rest)));
        Ok(suffix
            .map(|suffix| Residual { origin: Some(origin), ..self.residual(role, suffix, row.degree()) }))
    }

    fn prepend(&mut self, first: Term, rest: Option<usize>) -> usize {
        let (total, last) =
            rest.map_or((0, first), |rest| (self.suffixes[rest].total, self.suffixes[rest].last));
        self.suffixes.insert_full(Suffix { first, rest, total: total + first.weight, last }).0
    }

    fn residual(&self, role: Role, suffix: usize, need: i64) -> Residual {
        let level = self.levels[self.suffixes[suffix].first.literal.variable().index()];
        Residual { level, role, suffix, need, origin: None }
    }

    fn rest(&mut self, Residual { role, suffix, need, .. }: Residual, value: bool) -> Rest<Residual> {
        let Suffix { first, rest, total, last } = self.suffixes[suffix];
        let need = need - if first.literal.is_positive() == value { first.weight } else { 0 };
        let total = total - first.weight;
        match rest {
            _ if need <= 0 => Rest::Met,
            // The last term alone decides, as a gate does once its inputs have settled it. All such needs are one.
            Some(_) if (total - last.weight + 1..=last.weight).contains(&need) => {
                let alone = self.prepend(Term { weight: 1, ..last }, None);
                Rest::Left(self.residual(role, alone, 1))
            }
            Some(rest) if need <= total => Rest::Left(self.residual(role, rest, need)),
            _ => Rest::Broken,
        }
    }
}
