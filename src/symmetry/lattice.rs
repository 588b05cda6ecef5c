//! From the number of placements that each subgroup fixes to the number that have each stabiliser.
//!
//! A subgroup fixes exactly the placements whose stabiliser contains it, so the second follows from the
//! first by inclusion and exclusion, largest subgroup first. This is Burnside's table of marks.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Permutation;
use crate::error::{Error, Result};
use crate::logic::Variable;
use crate::logic::bits::{Bits, Wide};
use crate::puzzle::Layout;

/// A group whose elements are numbered, with the identity as 0.
pub struct Lattice {
    elements: Vec<Permutation>,
    /// A few variables whose images tell all the elements apart.
    base: Vec<Variable>,
    by_images: FxHashMap<Vec<Variable>, usize>,
    /// The products that have been needed so far.
    products: Vec<Cell<Option<u16>>>,
}

#[derive(Clone, Debug)]
pub struct Subgroup {
    members: Wide,
    generators: Vec<usize>,
}

impl PartialEq for Subgroup {
    fn eq(&self, other: &Subgroup) -> bool {
        self.members == other.members
    }
}

impl Subgroup {
    pub fn is_within(&self, other: &Subgroup) -> bool {
        self.members.is_within(&other.members)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.members.members()
    }

    pub fn order(&self) -> usize {
        self.members.count()
    }
}

impl Lattice {
    /// The multiplication table grows with the square of this.
    pub const MOST_ELEMENTS: usize = 4096;

    /// The elements must be distinct and make a group, with the identity first.
    pub fn new(layout: &Layout, elements: Vec<Permutation>) -> Lattice {
        let mut base = Vec::new();
        let mut unseparated: Vec<&Permutation> = elements.iter().collect();
        for variable in layout.variables() {
            let before = unseparated.len();
            unseparated.retain(|element| element.image(variable) == variable);
            base.extend((unseparated.len() < before).then_some(variable));
        }
        let images = |element: &Permutation| base.iter().map(|&variable| element.image(variable)).collect();
        let by_images = elements.iter().map(images).zip(0..).collect();
        let products = vec![Cell::new(None); elements.len() * elements.len()];
        Lattice { elements, base, by_images, products }
    }

    pub fn generators(&self, subgroup: &Subgroup) -> Vec<&Permutation> {
        subgroup.generators.iter().map(|&element| &self.elements[element]).collect()
    }

    /// For each class of conjugate subgroups, one of them, and how many solutions have a stabiliser in that
    /// class. `fixed` gives the sum, over a class, of the solutions that each member fixes. Smaller subgroups
    /// come first, and it is also given those that fixed any.
    pub fn stabilisers(
        &self,
        mut fixed: impl FnMut(&[Subgroup], &[Subgroup]) -> Result<BigUint>,
    ) -> Result<Vec<(Subgroup, BigUint)>> {
        let (mut classes, mut fixing, mut barren) = (Vec::new(), Vec::new(), Vec::<Subgroup>::new());
        let mut seen = FxHashSet::default();
        let mut pending = BTreeMap::from([(1, vec![self.generated_by(Vec::new())])]);
        while let Some((_, subgroups)) = pending.pop_first() {
            for subgroup in subgroups {
                // What fixes nothing is in no stabiliser, and neither is anything that contains it.
                if seen.contains(&subgroup.members) || barren.iter().any(|small| small.is_within(&subgroup)) {
                    continue;
                }
                let class = self.conjugates(&subgroup, 0..self.elements.len());
                seen.extend(class.iter().map(|conjugate| conjugate.members.clone()));
                let count = fixed(&class, &fixing)?;
                if count.is_zero() {
                    barren.extend(class);
                    continue;
                }
                for larger in self.extensions(&subgroup) {
                    pending.entry(larger.order()).or_default().push(larger);
                }
                fixing.extend(class.iter().cloned());
                classes.push((class, count));
            }
        }
        classes.sort_by_key(|(class, _)| Reverse(class[0].order()));
        let mut exact: Vec<(Subgroup, BigUint)> = Vec::new();
        for (class, count) in classes {
            let inside =
                |larger: &Subgroup| class.iter().filter(|s| s.members.is_within(&larger.members)).count();
            let counted: BigUint = exact.iter().map(|(larger, count)| count * inside(larger)).sum();
            let count =
                count.checked_sub(&counted).ok_or_else(|| Error::Fault("fixed counts disagree".into()))?;
            exact.push((class[0].clone(), count));
        }
        Ok(exact)
    }

    pub fn conjugates_within(&self, subgroup: &Subgroup, whole: &Subgroup) -> Vec<Subgroup> {
        self.conjugates(subgroup, whole.members())
    }

    /// For each generator of `whole`, the permutation that it makes of a subgroup's cosets.
    pub fn coset_actions(&self, subgroup: &Subgroup, whole: &Subgroup) -> Vec<Vec<usize>> {
        let coset = |element: usize| {
            subgroup.members().map(|member| self.product(member, element)).fold(element, usize::min)
        };
        let cosets = whole.members().filter(|&element| coset(element) == element).collect_vec();
        let action = |&generator: &usize| {
            let images = cosets.iter().map(|&least| coset(self.product(least, generator)));
            images.map(|image| cosets.partition_point(|&least| least < image)).collect()
        };
        whole.generators.iter().map(action).collect()
    }

    fn product(&self, first: usize, second: usize) -> usize {
        let known = &self.products[first * self.elements.len() + second];
        let product = known.get().unwrap_or_else(|| {
            let image = |&variable| self.elements[second].image(self.elements[first].image(variable));
            self.by_images[&self.base.iter().map(image).collect_vec()] as u16
        });
        known.set(Some(product));
        product.into()
    }

    fn generated_by(&self, generators: Vec<usize>) -> Subgroup {
        let mut members = Wide::empty(self.elements.len());
        let mut pending = vec![0];
        while let Some(element) = pending.pop() {
            if !members.has(element) {
                members.insert(element);
                pending.extend(generators.iter().map(|&generator| self.product(element, generator)));
            }
        }
        Subgroup { members, generators }
    }

    /// The subgroups that one more element generates.
    fn extensions(&self, subgroup: &Subgroup) -> Vec<Subgroup> {
        let mut tried = subgroup.members.clone();
        let mut extensions = Vec::new();
        for element in 0..self.elements.len() {
            if !tried.has(element) {
                subgroup.members().for_each(|member| tried.insert(self.product(member, element)));
                extensions.push(self.generated_by([&subgroup.generators[..], &[element]].concat()));
            }
        }
        extensions
    }

    fn conjugates(&self, subgroup: &Subgroup, by: impl Iterator<Item = usize>) -> Vec<Subgroup> {
        let conjugate = |by: usize| {
            let powers =
                std::iter::successors(Some(0), |&power| Some(self.product(power, by)).filter(|&p| p != 0));
            let inverse = powers.last().expect("the identity is a power");
            let generators = subgroup.generators.iter().map(|&g| self.product(self.product(inverse, g), by));
            generators.collect_vec()
        };
        let generators = by.map(conjugate).unique();
        generators.map(|generators| self.generated_by(generators)).unique_by(|s| s.members.clone()).collect()
    }
}
