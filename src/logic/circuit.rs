//! Gates over input variables, shared by structure.
//!
//! Each gate is a variable that its inputs fully define, and no two gates are alike. So a symmetry of the
//! inputs that keeps the rules also permutes the gates, which detection and proofs both rely on.

use std::hash::{BuildHasherDefault, Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxHasher;

use super::{Graph, Inequality, Literal, Sum, Variable};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// Two or more literals, sorted, all of which hold. A disjunction is a negated one.
    And(Vec<Literal>),
    /// An inequality that is neither a conjunction nor a disjunction.
    AtLeast(Inequality),
    /// That the present vertices make at most one component or, if the graph has a quota, that they meet it. It has
    /// no linear form: see `Problem::with_connectivity_defined`. Unlike the others, it can fail because an input holds.
    Connected(Graph),
}

impl Gate {
    pub fn holds(&self, assignment: &Assignment) -> bool {
        match self {
            Gate::And(literals) => literals.iter().all(|&literal| assignment.holds(literal)),
            Gate::AtLeast(inequality) => inequality.holds(assignment),
            Gate::Connected(graph) => graph.is_connected(|literal| assignment.holds(literal)),
        }
    }

    /// The inequality on its inputs that holds exactly when the gate does, if there is one.
    pub fn condition(&self) -> Option<Inequality> {
        match self {
            Gate::And(inputs) => Some(Sum::count(inputs.iter().copied()).at_least(inputs.len() as i64)),
            Gate::AtLeast(inequality) => Some(inequality.clone()),
            Gate::Connected(_) => None,
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = Literal> + Clone {
        match self {
            Gate::And(literals) => itertools::Either::Left(literals.iter().copied()),
            Gate::Connected(graph) => {
                let variable = graph.vertices().partition_point(|&literal| literal != Literal::TRUE);
                itertools::Either::Left(graph.vertices()[..variable].iter().copied())
            }
            Gate::AtLeast(inequality) => itertools::Either::Right(inequality.literals()),
        }
    }
}

/// Inputs come first, then the gates, each after the variables that it reads.
#[derive(Clone, Debug)]
pub struct Circuit {
    inputs: usize,
    gates: IndexSet<Gate, BuildHasherDefault<FxHasher>>,
    wires: usize,
}

impl Hash for Circuit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.inputs, self.gates.as_slice()).hash(state);
    }
}

impl Circuit {
    pub fn new(inputs: usize) -> Circuit {
        Circuit { inputs, gates: IndexSet::default(), wires: 0 }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of inputs and gates.
    pub fn variables(&self) -> usize {
        self.inputs + self.gates.len()
    }

    /// The number of literals that all the gates read: the circuit's size.
    pub fn wires(&self) -> usize {
        self.wires
    }

    /// The gate that defines a variable, unless it is an input.
    pub fn gate(&self, variable: Variable) -> Option<&Gate> {
        self.gates.get_index(variable.index().checked_sub(self.inputs)?)
    }

    pub fn gates(&self) -> impl DoubleEndedIterator<Item = (Variable, &Gate)> {
        self.gates.iter().enumerate().map(|(index, gate)| (Variable::new(self.inputs + index), gate))
    }

    /// The variable of a gate that is already in the circuit.
    pub fn find(&self, gate: &Gate) -> Option<Variable> {
        self.gates.get_index_of(gate).map(|index| Variable::new(self.inputs + index))
    }

    /// For each variable, whether one of the roots depends on it.
    pub fn cone(&self, roots: impl IntoIterator<Item = Literal>) -> Vec<bool> {
        let mut needed = vec![false; self.variables()];
        for root in roots.into_iter().filter(|root| root.as_constant().is_none()) {
            needed[root.variable().index()] = true;
        }
        self.with_inputs(needed)
    }

    /// Adds to some variables all that their gates read.
    fn with_inputs(&self, mut needed: Vec<bool>) -> Vec<bool> {
        for (variable, gate) in self.gates().rev() {
            if needed[variable.index()] {
                gate.inputs().for_each(|input| needed[input.variable().index()] = true);
            }
        }
        needed
    }

    /// For each variable, the most gates on a path down to an input, itself included.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.inputs];
        for gate in &self.gates {
            depths.push(1 + gate.inputs().map(|input| depths[input.variable().index()]).max().unwrap_or(0));
        }
        depths
    }

    pub fn and(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        self.conjunction(literals.into_iter().filter(|&literal| literal != Literal::TRUE).collect())
    }

    fn conjunction(&mut self, mut literals: Vec<Literal>) -> Literal {
        literals.sort_unstable();
        literals.dedup();
        match literals[..] {
            [] => Literal::TRUE,
            [only] => only,
            [.., Literal::FALSE] => Literal::FALSE,
            _ if literals.windows(2).any(|pair| pair[0] == !pair[1]) => Literal::FALSE,
            _ => self.share(Gate::And(literals)),
        }
    }

    pub fn or(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        !self.and(literals.into_iter().map(|literal| !literal))
    }

    /// The literal that holds exactly when the inequality does.
    pub fn reify(&mut self, inequality: Inequality) -> Literal {
        let slack = inequality.slack();
        if let Some(value) = inequality.as_constant() {
            Literal::constant(value)
        } else if inequality.is_clause() {
            self.or(inequality.literals())
        } else if inequality.terms().iter().all(|term| term.weight > slack) {
            self.and(inequality.literals())
        } else {
            self.share(Gate::AtLeast(inequality))
        }
    }

    /// The literal that holds exactly when the graph's present vertices are connected.
    pub fn connected(&mut self, graph: Graph) -> Literal {
        graph.as_constant().map_or_else(|| self.share(Gate::Connected(graph)), Literal::constant)
    }

    /// Adds another circuit's gate, with each variable that it reads replaced by `images[variable]`.
    pub fn copy(&mut self, gate: &Gate, images: &[Literal]) -> Literal {
        match gate {
            Gate::And(literals) => self.and(literals.iter().map(|literal| literal.substitute(images))),
            Gate::AtLeast(inequality) => self.reify(inequality.substitute(images)),
            Gate::Connected(graph) => self.connected(graph.substitute(images)),
        }
    }

    /// Adds another circuit's gates, with each of its inputs replaced by `images[input]`. Gives the images of all its
    /// variables.
    pub fn import(&mut self, other: &Circuit, images: Vec<Literal>) -> Vec<Literal> {
        self.import_with(other, images, &vec![true; other.variables()], Circuit::copy)
    }

    /// The same for the `needed` gates alone, which must include all that they read, each added by `copy`. The other
    /// gates become false.
    pub fn import_with(
        &mut self,
        other: &Circuit,
        mut images: Vec<Literal>,
        needed: &[bool],
        copy: fn(&mut Circuit, &Gate, &[Literal]) -> Literal,
    ) -> Vec<Literal> {
        for (variable, gate) in other.gates() {
            images.push(if needed[variable.index()] { copy(self, gate, &images) } else { Literal::FALSE });
        }
        images
    }

    fn share(&mut self, gate: Gate) -> Literal {
        let wires = gate.inputs().count();
        let (index, is_new) = self.gates.insert_full(gate);
        self.wires += if is_new { wires } else { 0 };
        Variable::new(self.inputs + index).positive()
    }

    /// The value of every variable, given those of the inputs.
    pub fn evaluate(&self, input: impl Fn(Variable) -> bool) -> Assignment {
        let mut assignment = Assignment(Vec::with_capacity(self.variables()));
        assignment.0.extend((0..self.inputs).map(Variable::new).map(input));
        for gate in &self.gates {
            let value = gate.holds(&assignment);
            assignment.0.push(value);
        }
        assignment
    }
}

/// A value for every variable of a circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment(Vec<bool>);

impl Assignment {
    pub fn set(&mut self, variable: Variable, value: bool) {
        self.0[variable.index()] = value;
    }

    pub fn holds(&self, literal: Literal) -> bool {
        literal.as_constant().unwrap_or_else(|| self.0[literal.variable().index()] == literal.is_positive())
    }
}
