//! Draws the diagrams of a count, and proves that each accepts exactly the placements that obey its rules.
//!
//! States with the same completions share a node. Given a state's facts, there are two lemmas: its rules and all the
//! later ones imply that its node accepts, and that implies them.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use num_rational::BigRational;
use rustc_hash::FxBuildHasher;

use super::definitions::{Case, Definitions, Fresh, clause, fact, prove};
use super::layers::{Layers, Purpose, State, TICKS_PER_STATE};
use super::residuals::{Origin, Residuals, Role};
use crate::certificate::diagram::{ACCEPT, Diagram, Draw, Miter, MiterOpb, Node, REJECT, Side, SideIds};
use crate::encode::proof::{ConstraintId, Proof, ProofLog, Threshold};
use crate::engine::frontier_order;
use crate::error::Result;
use crate::logic::{Circuit, Literal, Term, Variable};
use crate::problem::{Constraint, Problem};
use crate::runtime::{Context, Control, Ticks};

/// The bytes of a node's rows and its line.
const BYTES_PER_NODE: u64 = 170;

pub struct Drawer<'a> {
    context: Context<'a>,
    drawn: Vec<Drawn>,
}

struct Drawn {
    residuals: Residuals,
    layers: Layers,
    /// By layer and state.
    nodes: Vec<Vec<usize>>,
}

impl<'a> Drawer<'a> {
    /// It gives [`OutOfWork`](crate::Error::OutOfWork) if there would be more than about so many states.
    pub fn new(context: Context<'a>, most_states: u64) -> Drawer<'a> {
        let deadline: Ticks = context.used() + 2 * TICKS_PER_STATE * most_states;
        Drawer { context: Context { deadline: Some(deadline), ..context }, drawn: Vec::new() }
    }

    /// About the size of the certificate.
    pub fn bytes(&self, miter: &Miter) -> u64 {
        let nodes: usize = miter.sides.iter().map(|side| side.diagram.nodes.len()).sum();
        self.drawn.iter().map(|drawn| 2 * drawn.layers.bytes).sum::<u64>() + BYTES_PER_NODE * nodes as u64
    }

    /// Refutes the miter of the diagrams that this has drawn.
    pub fn write_steps(&self, miter: &Miter, opb: &MiterOpb, log: &ProofLog) -> Result<()> {
        let proof = Proof(Some(log));
        for ((drawn, side), (ids, number)) in
            self.drawn.iter().zip(&miter.sides).zip(opb.sides.iter().zip(1..))
        {
            proof.write(format_args!(
                "% Diagram {number}: what is left of each row, as the variables are decided."
            ));
            let stated = |origin| match origin {
                Origin::Given(index) => ids.rules[index],
                Origin::Gate(gate, row) => fact(ConstraintId::Number(opb.gate(gate) + row)),
            };
            let (first, fresh) = (log.last_id() + 1, &mut Fresh(opb.variables));
            let definitions = Definitions::new(&drawn.residuals, &drawn.layers, stated, fresh, proof);
            let later = define_later_rules(&definitions, fresh, proof);
            let defined = first..log.last_id() + 1;
            proof.write("% Each state agrees with its node, from the last to the first.");
            Agreement { drawn, side, ids, definitions, later, proof }.prove(defined, self.context.control)?;
        }
        proof.rup(&[], &[]);
        Ok(())
    }
}

impl Draw for Drawer<'_> {
    fn order(&mut self, problem: &Problem, _: &[BigRational; 2]) -> Result<Vec<Variable>> {
        Ok(frontier_order(problem))
    }

    fn diagram(&mut self, circuit: &Circuit, rules: &[Constraint], inputs: &[Variable]) -> Result<Diagram> {
        let rows = rules.iter().map(|rule| &rule.inequality).collect_vec();
        let residuals = Residuals::new(circuit, (&rows, Role::Rule), &[], inputs, self.context)?;
        let layers = Layers::of(&residuals, Purpose::Count, self.context)?;
        let mut nodes = vec![vec![ACCEPT; layers.states[inputs.len()].len()]];
        let mut diagram = Diagram::default();
        for (states, &variable) in layers.states.iter().zip(inputs).rev() {
            let (below, first) = (&nodes[nodes.len() - 1], ACCEPT + 1 + diagram.nodes.len());
            let mut distinct = IndexSet::<_, FxBuildHasher>::default();
            let node =
                |state: &State| match state.next.map(|next| next.map_or(REJECT, |it| below[it as usize])) {
                    [REJECT, REJECT] => REJECT,
                    children => first + distinct.insert_full(children).0,
                };
            let own = states.iter().map(node).collect();
            nodes.push(own);
            diagram.nodes.extend(distinct.into_iter().map(|children| Node { variable, children }));
        }
        nodes.reverse();
        diagram.root = nodes[0][0];
        self.context.count("nodes", diagram.nodes.len() as u64);
        self.drawn.push(Drawn { residuals, layers, nodes });
        Ok(diagram)
    }
}

/// That all the rules hold which begin in a layer or later.
#[derive(Clone, Copy)]
struct LaterRules {
    literal: Literal,
    /// Given if some begin in the layer itself. Otherwise the literal is the next layer's.
    definition: Option<Threshold>,
}

fn define_later_rules(definitions: &Definitions, fresh: &mut Fresh, proof: Proof) -> Vec<LaterRules> {
    let (residuals, mut literal) = (definitions.residuals, Literal::TRUE);
    let mut later = Vec::new();
    for layer in (0..residuals.layers.len()).rev() {
        let own = residuals.starting(layer).filter(|&id| residuals.role(id) == Role::Rule);
        let mut parts = own.map(|id| definitions.threshold(id).literal).collect_vec();
        let definition = (!parts.is_empty()).then(|| {
            parts.extend(Some(literal).filter(|&next| next != Literal::TRUE));
            let terms = parts.iter().map(|&literal| Term { literal, weight: 1 }).collect_vec();
            fresh.define(proof, &terms, terms.len() as i64)
        });
        literal = definition.map_or(literal, |definition| definition.literal);
        later.push(LaterRules { literal, definition });
    }
    later.reverse();
    later
}

/// A state's lemmas. One that would always hold is left out.
#[derive(Clone, Copy, Default)]
struct Lemmas {
    rules_imply_node: Option<ConstraintId>,
    node_implies_rules: Option<ConstraintId>,
}

struct Agreement<'a> {
    drawn: &'a Drawn,
    side: &'a Side,
    ids: &'a SideIds,
    definitions: Definitions<'a>,
    later: Vec<LaterRules>,
    proof: Proof<'a>,
}

/// What the lemmas of one state are written with.
struct Place<'a> {
    layer: usize,
    state: &'a State,
    node: usize,
    /// The lemmas of the next layer's states.
    below: &'a [Lemmas],
    cases: &'a mut [Case; 2],
    terms: &'a mut Vec<Term>,
}

impl Agreement<'_> {
    /// Logs that the diagram does not differ. Leaves nothing of the `defined` constraints, so their variables are fresh again.
    fn prove(&self, defined: Range<usize>, control: &Control) -> Result<()> {
        let (Drawn { layers, nodes, .. }, proof) = (self.drawn, self.proof);
        let (cases, terms) = (&mut <[Case; 2]>::default(), &mut Vec::new());
        let delete = |lemmas: &[Lemmas]| {
            let ids = lemmas.iter().flat_map(|it| [it.rules_imply_node, it.node_implies_rules]);
            proof.delete_all(&ids.flatten().collect_vec());
        };
        let mut below = vec![Lemmas::default()];
        for layer in (0..self.later.len()).rev() {
            let mut lemmas = Vec::new();
            for (state, &node) in layers.states[layer].iter().zip(&nodes[layer]) {
                let place = &mut Place { layer, state, node, below: &below, cases, terms };
                let rules_imply_node = Some(self.rules_imply_node(place));
                lemmas.push(Lemmas { rules_imply_node, node_implies_rules: self.node_implies_rules(place) });
            }
            delete(&std::mem::replace(&mut below, lemmas));
            control.check()?;
        }
        proof.rup(&[!self.ids.differs, !self.ids.all], &[]);
        proof.rup(&[!self.ids.differs], &[]);
        delete(&below);
        proof.delete_all(&defined.map(ConstraintId::Number).collect_vec());
        Ok(())
    }

    fn rules_imply_node(&self, place: &mut Place) -> ConstraintId {
        let (layer, state, node, definitions) = (place.layer, place.state, place.node, &self.definitions);
        for (value, case) in [false, true].into_iter().zip(place.cases.iter_mut()) {
            definitions.begin(case, layer, state, value);
            case.hints.extend(self.later[layer].definition.map(|definition| definition.reached));
            definitions.go_onward(case, |_| true);
            if let Some(next) = state.next[usize::from(value)] {
                case.hints
                    .extend((node != REJECT).then(|| self.ids.edge(self.side, node, value).up).flatten());
                case.hints.extend(place.below[next as usize].rules_imply_node);
            }
        }
        let premises = state.residuals.iter().map(|&id| definitions.threshold(id).literal);
        let premises = premises.chain([self.later[layer].literal]);
        clause(premises.map(|premise| !premise).chain([self.ids.accepts(node)]), place.terms);
        prove(self.proof, place.terms, 1, definitions.residuals.input(layer), place.cases)
    }

    /// It must follow [`Agreement::rules_imply_node`], whose transitions it takes over.
    fn node_implies_rules(&self, place: &mut Place) -> Option<ConstraintId> {
        let (layer, state, node, definitions) = (place.layer, place.state, place.node, &self.definitions);
        let with_role = |role: Role| {
            let own = state.residuals.iter().filter(move |&&id| definitions.residuals.role(id) == role);
            own.map(|&id| definitions.threshold(id).literal)
        };
        let later = Some(self.later[layer].literal).filter(|&later| later != Literal::TRUE);
        clause(with_role(Role::Rule).chain(later), place.terms);
        let weight = place.terms.len() as i64;
        if node == REJECT || weight == 0 {
            return None;
        }
        let premises = with_role(Role::Fact).chain([self.ids.accepts(node)]);
        place.terms.extend(premises.map(|premise| Term { literal: !premise, weight }));

        for (value, case) in [false, true].into_iter().zip(place.cases.iter_mut()) {
            let edge = self.ids.edge(self.side, node, value);
            case.hints.clear();
            case.hints.extend(edge.down);
            case.is_refused = edge.up.is_none();
            if let Some(next) = state.next[usize::from(value)].filter(|_| !case.is_refused) {
                definitions.go_onward(case, |role| role == Role::Fact);
                case.hints.extend(place.below[next as usize].node_implies_rules);
                definitions.go_back(case);
                case.hints.extend(self.later[layer].definition.map(|definition| definition.missed));
            }
        }
        Some(prove(self.proof, place.terms, weight, definitions.residuals.input(layer), place.cases))
    }
}
