//! A [`Miter`] as `formula.opb`, and the numbers that this gives its variables and rows.
//!
//! Every row but the last only defines a variable by earlier ones. The last says that some diagram is wrong.

use std::io::{self, Write};

use super::miter::{Miter, Side};
use super::nodes::{ACCEPT, Node, REJECT};
use crate::encode::proof::{ConstraintId, Threshold};
use crate::error::{Error, Result};
use crate::export::legend;
use crate::export::opb::write_row;
use crate::logic::{Inequality, Literal, Sum, Variable};
use crate::problem::Source;
use crate::puzzle::Puzzle;

pub struct MiterOpb<'a> {
    miter: &'a Miter,
    /// By gate, its rows and the number of the first.
    gates: Vec<(Vec<Inequality>, usize)>,
    pub sides: Vec<SideIds>,
    pub variables: usize,
    pub rows: usize,
}

pub struct SideIds {
    /// For each rule, the literal that says that it holds.
    pub rules: Vec<Threshold>,
    /// That they all do.
    pub all: Literal,
    /// The two rows for each of those, as sums that are at least 0.
    definitions: Vec<[Sum; 2]>,
    first_node: usize,
    /// By node, the number of its first row.
    first_rows: Vec<usize>,
    /// That the root and the rules disagree.
    pub differs: Literal,
}

/// The rows for the case that a node's variable has one value. One that would always hold is left out.
pub struct EdgeIds {
    /// If the node accepts, its child does.
    pub down: Option<ConstraintId>,
    /// If the child accepts, the node does.
    pub up: Option<ConstraintId>,
}

fn edge_rows(child: usize) -> usize {
    if child > ACCEPT { 2 } else { 1 }
}

impl SideIds {
    /// That the rest of the placement leads from a node to [`ACCEPT`].
    pub fn accepts(&self, node: usize) -> Literal {
        match node {
            REJECT | ACCEPT => Literal::constant(node == ACCEPT),
            _ => Variable::new(self.first_node + node - 2).positive(),
        }
    }

    pub fn edge(&self, side: &Side, node: usize, value: bool) -> EdgeIds {
        let [low, high] = side.diagram.nodes[node - 2].children;
        let (child, skipped) = if value { (high, edge_rows(low)) } else { (low, 0) };
        let first = self.first_rows[node - 2] + skipped;
        EdgeIds {
            down: (child != ACCEPT).then_some(ConstraintId::Number(first)),
            up: (child != REJECT).then_some(ConstraintId::Number(first + edge_rows(child) - 1)),
        }
    }
}

impl<'a> MiterOpb<'a> {
    pub fn new(miter: &'a Miter) -> Result<MiterOpb<'a>> {
        let variables = miter.circuit.variables();
        let mut opb = MiterOpb { miter, gates: Vec::new(), sides: Vec::new(), variables, rows: 0 };
        for (variable, gate) in miter.circuit.gates() {
            let (rows, first) = (gate.rows(variable)?, opb.rows + 1);
            opb.rows += rows.len();
            opb.gates.push((rows, first));
        }
        for side in &miter.sides {
            let ids = opb.number(side)?;
            opb.sides.push(ids);
        }
        opb.rows += 1;
        Ok(opb)
    }

    /// The number of a gate's first row.
    pub fn gate(&self, gate: Variable) -> usize {
        self.gates[gate.index() - self.miter.circuit.inputs()].1
    }

    fn number(&mut self, side: &Side) -> Result<SideIds> {
        let (mut rules, mut definitions) = (Vec::new(), Vec::new());
        for rule in &side.rules {
            let (threshold, rows) = self.define(&rule.inequality.left_side(), rule.inequality.degree())?;
            rules.push(threshold);
            definitions.push(rows);
        }
        let (all, rows) = self.define(&Sum::count(rules.iter().map(|it| it.literal)), rules.len() as i64)?;
        definitions.push(rows);
        let (first_node, mut first_rows) = (self.variables, Vec::new());
        for node in &side.diagram.nodes {
            first_rows.push(self.rows + 1);
            self.rows += node.children.into_iter().map(edge_rows).sum::<usize>();
        }
        self.variables += first_rows.len() + 1;
        self.rows += 2;
        let differs = Variable::new(self.variables - 1).positive();
        Ok(SideIds { rules, all: all.literal, definitions, first_node, first_rows, differs })
    }

    /// A new variable that holds exactly when a sum reaches a value.
    fn define(&mut self, sum: &Sum, value: i64) -> Result<(Threshold, [Sum; 2])> {
        let literal = Variable::new(self.variables).positive();
        let unless = |sum: &Sum, degree: i64, escape: Literal| {
            let row = Sum::new(sum.weighted().chain([(degree, escape)]), -degree);
            row.ok_or_else(|| Error::Input("a rule's numbers are too large for a diagram".into()))
        };
        let rows =
            [unless(sum, value, !literal)?, unless(&sum.negated(), sum.greatest() - value + 1, literal)?];
        let [reached, missed] = [1, 2].map(|row| ConstraintId::Number(self.rows + row));
        self.variables += 1;
        self.rows += 2;
        Ok((Threshold { literal, reached, missed }, rows))
    }

    pub fn write(&self, puzzle: &Puzzle, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "* #variable= {} #constraint= {}", self.variables, self.rows)?;
        writeln!(out, "* {}\n*", legend::title(puzzle))?;
        for variable in puzzle.layout.variables() {
            writeln!(out, "* {} says: {}", legend::name(variable), legend::meaning(puzzle, variable))?;
        }
        for ((variable, gate), (rows, _)) in self.miter.circuit.gates().zip(&self.gates) {
            writeln!(out, "* {}", legend::definition(variable, gate))?;
            rows.iter().try_for_each(|row| write_row(out, &row.into()))?;
        }
        for ((side, ids), number) in self.miter.sides.iter().zip(&self.sides).zip(1..) {
            writeln!(out, "*\n* DIAGRAM {number}: {}", side.description)?;
            write_rules(puzzle, side, ids, out)?;
            write_nodes(side, ids, out)?;
        }
        writeln!(out, "*\n* some diagram is wrong")?;
        write_row(out, &(&Inequality::clause(self.sides.iter().map(|ids| ids.differs))).into())
    }
}

fn write_rules(puzzle: &Puzzle, side: &Side, ids: &SideIds, out: &mut dyn Write) -> io::Result<()> {
    let mut previous = String::new();
    for ((rule, holds), rows) in side.rules.iter().zip(&ids.rules).zip(&ids.definitions) {
        let heading = match rule.source {
            Source::Definition => "a variable of the diagram equals a helper that a score reads".into(),
            source => {
                legend::source(puzzle, source, "an image of the rules, or that a symmetry keeps the board")
            }
        };
        if heading != previous {
            writeln!(out, "*\n* {heading}")?;
            previous = heading;
        }
        writeln!(
            out,
            "* {} says: {}",
            legend::name(holds.literal.variable()),
            legend::at_least(&rule.inequality)
        )?;
        rows.iter().try_for_each(|row| write_row(out, &row.into()))?;
    }
    writeln!(out, "*\n* {} says: all those rules hold", legend::name(ids.all.variable()))?;
    ids.definitions[side.rules.len()].iter().try_for_each(|row| write_row(out, &row.into()))
}

fn write_nodes(side: &Side, ids: &SideIds, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "*\n* the nodes, in turn: x{} + N says that node N accepts", ids.first_node as i64 - 1)?;
    let mut write_clause = |literals: [Literal; 3]| write_row(out, &(&Inequality::clause(literals)).into());
    for (Node { variable, children }, number) in side.diagram.nodes.iter().zip(ACCEPT + 1..) {
        for (value, child) in [false, true].into_iter().zip(*children) {
            let (own, unless) = (ids.accepts(number), variable.is(!value));
            if child != ACCEPT {
                write_clause([unless, !own, ids.accepts(child)])?;
            }
            if child != REJECT {
                write_clause([unless, own, !ids.accepts(child)])?;
            }
        }
    }
    writeln!(out, "*\n* {} implies: the root and the rules disagree", legend::name(ids.differs.variable()))?;
    let root = ids.accepts(side.diagram.root);
    let rows = [[!ids.differs, ids.all, root], [!ids.differs, !ids.all, !root]].map(Inequality::clause);
    rows.iter().try_for_each(|row| write_row(out, &row.into()))
}
