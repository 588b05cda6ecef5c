//! Gate inlining: takes the gates out of constraints, where that leaves a few constraints on decision variables.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Coverage, MOST_PAIR_CONSTRAINTS, Pair, Presolved};
use crate::error::Result;
use crate::logic::bits::{Bits, Wide};
use crate::logic::{Circuit, Gate, Inequality, Literal, Sum};
use crate::runtime::{Context, Ticks};

/// A clause is multiplied out only into so many others.
const MOST_CLAUSES: usize = 1_000;
/// With several conjunctions in one clause, their product is quick to grow.
const MOST_PRODUCT: usize = 4;
/// Chains of gates are followed only so deep.
const DEEPEST: usize = 200;

impl<'a> Presolved<'a> {
    pub(super) fn add_gated_clauses(&mut self, clauses: &[&'a Inequality], context: Context) -> Result<()> {
        let circuit = &self.problem.circuit;
        let mut supports = Supports { circuit, known: FxHashMap::default() };
        let mut direct = Vec::new();
        let (mut literals, mut cover_bits) = (0, self.cover_bits());
        for &clause in clauses {
            context.spend(4 * self.ticks_to_add([clause].into_iter()))?;
            let mut inlined = Vec::new();
            let has_room = self.variables().max(512).saturating_mul(literals) < self.config.most_bits
                && cover_bits < self.config.most_cover_bits;
            if has_room && inline(circuit, Vec::new(), clause.literals().collect(), 0, &mut inlined).is_some()
            {
                literals += inlined.iter().map(|row| row.terms().len()).sum::<usize>();
            } else if let Some(sides) = self.as_conflicts(clause) {
                context.spend(self.ticks_to_exclude(&sides))?;
                self.exclude(&sides);
                inlined.clear();
            } else {
                self.general.push(clause);
                let support = has_room.then(|| supports.of_any(clause.literals(), 0)).flatten();
                inlined = Vec::from_iter(support.map(Inequality::clause));
            }
            cover_bits += inlined.iter().filter(|row| row.literals().all(Literal::is_positive)).count();
            direct.append(&mut inlined);
        }
        // Shortest first, so that the conflicts that they give can shorten the rest.
        direct.sort_by_key(|row| row.terms().len());
        for batch in direct.chunks(256) {
            context.spend(3 * self.ticks_to_add(batch.iter()))?;
            for row in batch {
                match row.is_clause() {
                    true => self.shortened(row).iter().for_each(|clause| self.add_direct(clause)),
                    false => self.add_direct(row),
                }
            }
        }
        Ok(())
    }

    /// Two sets such that the clause says just that no member of one holds with a member of the other.
    ///
    /// A clause "if A and B are hit, so is C" says this of A and B less C, if all of C conflicts with each of A less C.
    /// Tiles that may touch only themselves are an example.
    fn as_conflicts(&self, clause: &Inequality) -> Option<[Wide; 2]> {
        let (mut premises, mut escapes) = (Vec::new(), self.forced.none());
        for literal in clause.literals() {
            match self.as_hit(literal)? {
                (set, true) => escapes.add(&set),
                (set, false) => premises.push(set),
            }
        }
        let sides: [Wide; 2] = premises.iter().map(|set| set.minus(&escapes)).collect_array()?;
        let has_no_escape =
            |side: &Wide| side.members().all(|member| escapes.is_within(&self.conflicts[member]));
        sides.iter().any(has_no_escape).then_some(sides)
    }

    fn exclude(&mut self, [left, right]: &[Wide; 2]) {
        self.allowed.subtract(&left.and(right));
        for (side, other) in [(left, right), (right, left)] {
            for member in side.members() {
                self.conflicts[member].add(other);
                self.conflicts[member].remove(member);
            }
        }
    }

    fn ticks_to_exclude(&self, sides: &[Wide; 2]) -> Ticks {
        (sides.iter().map(Bits::count).sum::<usize>() * (10 + self.variables() / 64)) as Ticks
    }

    /// A clause matters only when all its negated variables hold, and then whatever conflicts with them does
    /// not. This turns "no queen attacks an enemy, unless a piece is in the way" into plain conflicts.
    fn shortened(&self, clause: &Inequality) -> Option<Inequality> {
        let premises = clause.literals().filter(|literal| !literal.is_positive()).collect_vec();
        let is_excluded = |literal: Literal| {
            premises
                .iter()
                .any(|premise| self.conflicts[premise.variable().index()].has(literal.variable().index()))
        };
        (!premises.iter().any(|&premise| is_excluded(premise)))
            .then(|| Inequality::clause(clause.literals().filter(|&literal| !is_excluded(literal))))
    }

    /// Adds a sum of literals that each say that a set of variables is hit, or that it is not.
    pub(super) fn add_gated_sum(&mut self, sum: &'a Inequality) {
        if let Some(pairs) = self.as_pairs(sum) {
            return self.pairs.push(pairs);
        }
        let sets: Option<Vec<(Wide, bool)>> =
            if self.is_full() { None } else { sum.literals().map(|literal| self.as_hit(literal)).collect() };
        let Some(sets) = sets else { return self.general.push(sum) };
        if let Some(direct) = self.without_gates(sum, &sets) {
            return self.add_direct(&direct);
        }
        let all = sets.len();
        let (least, most) = match sets.iter().map(|(_, is_hit)| is_hit).all_equal_value() {
            _ if self.cover_bits() + all > self.config.most_cover_bits => return self.general.push(sum),
            Ok(true) if sum.is_cardinality() => (sum.degree() as usize, all),
            Ok(false) if sum.is_cardinality() => (0, sum.slack() as usize),
            _ => return self.general.push(sum),
        };
        self.coverages.push(Coverage { sets: sets.into_iter().map(|(set, _)| set).collect(), least, most });
    }

    /// The pairs, if the sum says that at most one of them has both its variables true, and their table fits.
    fn as_pairs(&self, sum: &Inequality) -> Option<Vec<Pair>> {
        let pair = |literal: Literal| match self.problem.circuit.gate(literal.variable()) {
            Some(Gate::And(inputs)) if !literal.is_positive() => {
                let is_piece =
                    |input: &Literal| input.is_positive() && input.variable().index() < self.variables();
                inputs
                    .iter()
                    .all(is_piece)
                    .then(|| inputs.iter().map(|input| input.variable()).collect_array())?
            }
            _ => None,
        };
        let bits = (self.pairs.len() + 256).saturating_mul(self.variables().pow(2));
        let has_room = self.pairs.len() < MOST_PAIR_CONSTRAINTS && bits < self.config.most_bits;
        (has_room && sum.is_cardinality() && sum.slack() == 1).then(|| sum.literals().map(pair).collect())?
    }

    /// The set that a literal speaks of, and whether it says that the set is hit.
    fn as_hit(&self, literal: Literal) -> Option<(Wide, bool)> {
        match self.problem.circuit.gate(literal.variable()) {
            None => Some((self.set_of([literal]), literal.is_positive())),
            Some(Gate::And(inputs)) => inputs
                .iter()
                .all(|input| !input.is_positive() && input.variable().index() < self.variables())
                .then(|| (self.set_of(inputs.iter().copied()), !literal.is_positive())),
            Some(_) => None,
        }
    }

    /// Whether a clique is hit is the sum of its members.
    fn without_gates(&self, sum: &Inequality, sets: &[(Wide, bool)]) -> Option<Inequality> {
        let mut terms = Vec::new();
        for (term, (set, is_hit)) in sum.terms().iter().zip(sets) {
            if !self.is_clique(set) {
                return None;
            }
            let weight = if *is_hit { term.weight } else { -term.weight };
            terms
                .extend(set.members().map(|member| (weight, crate::logic::Variable::new(member).positive())));
            terms.extend((!is_hit).then_some((term.weight, Literal::TRUE)));
        }
        Sum::new(terms, 0).map(|direct| direct.at_least(sum.degree()))
    }
}

/// Writes "one of `direct` or `pending` holds" as inequalities on decision variables, if they are few.
fn inline(
    circuit: &Circuit,
    mut direct: Vec<Literal>,
    mut pending: Vec<Literal>,
    depth: usize,
    rows: &mut Vec<Inequality>,
) -> Option<()> {
    let (mut conjunctions, mut sums) = (Vec::new(), Vec::new());
    while let Some(literal) = pending.pop() {
        match (circuit.gate(literal.variable()), literal.is_positive()) {
            (None, _) => direct.push(literal),
            (Some(Gate::And(inputs)), false) => pending.extend(inputs.iter().map(|&input| !input)),
            (Some(Gate::And(inputs)), true) => conjunctions.push((literal, inputs)),
            (Some(Gate::AtLeast(sum)), true) => sums.push(sum.clone()),
            (Some(Gate::AtLeast(sum)), false) => sums.push(sum.negated()),
            (Some(Gate::Connected(_)), _) => return None,
        }
        if direct.len() + conjunctions.len() + sums.len() > circuit.variables() {
            return None;
        }
    }
    let product =
        conjunctions.iter().fold(1usize, |product, (_, inputs)| product.saturating_mul(inputs.len()));
    if rows.len() >= MOST_CLAUSES || depth > DEEPEST || conjunctions.len() > 1 && product > MOST_PRODUCT {
        return None;
    }
    match (conjunctions.pop(), &sums[..]) {
        (None, []) => rows.push(Inequality::clause(direct)),
        (None, [sum]) if sum.literals().all(|literal| circuit.gate(literal.variable()).is_none()) => {
            let escapes = direct.into_iter().map(|literal| (sum.degree(), literal));
            rows.push(Sum::new(sum.left_side().weighted().chain(escapes), 0)?.at_least(sum.degree()));
        }
        (Some((_, inputs)), []) => {
            for &input in inputs {
                let pending = conjunctions.iter().map(|&(literal, _)| literal).chain([input]).collect();
                inline(circuit, direct.clone(), pending, depth + 1, rows)?;
            }
        }
        _ => return None,
    }
    Some(())
}

/// For a literal, decision variables of which one must hold if it does: an attack needs an attacker on the
/// ray, whatever else it needs. A general clause thus still gives the search something to branch on.
struct Supports<'a> {
    circuit: &'a Circuit,
    known: FxHashMap<Literal, Option<Vec<Literal>>>,
}

impl Supports<'_> {
    /// At the top of a clause, a negated variable may stand for itself too.
    fn of_any(&mut self, literals: impl Iterator<Item = Literal>, depth: usize) -> Option<Vec<Literal>> {
        let mut all = Vec::new();
        for literal in literals {
            match self.circuit.gate(literal.variable()) {
                None if depth == 0 || literal.is_positive() => all.push(literal),
                None => return None,
                Some(gate) => all.extend(self.of_gate(literal, gate, depth + 1)?),
            }
        }
        Some(all.into_iter().sorted_unstable().dedup().collect())
    }

    fn of_gate(&mut self, literal: Literal, gate: &Gate, depth: usize) -> Option<Vec<Literal>> {
        if !self.known.contains_key(&literal) && depth <= DEEPEST {
            let support = match (gate, literal.is_positive()) {
                (Gate::Connected(_), _) => None,
                (Gate::And(_), true) => gate
                    .inputs()
                    .filter_map(|input| self.of_any([input].into_iter(), depth))
                    .min_by_key(Vec::len),
                (Gate::AtLeast(_), true) => self.of_any(gate.inputs(), depth),
                (_, false) => self.of_any(gate.inputs().map(|input| !input), depth),
            };
            self.known.insert(literal, support);
        }
        self.known.get(&literal)?.clone()
    }
}
