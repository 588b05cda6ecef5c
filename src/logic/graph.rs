//! A graph whose vertices are present when their literals hold, and what a gate asks of it.

use std::sync::Arc;

use itertools::Itertools;

use super::{Circuit, Literal, Sum};

/// Vertices are sorted by literal, so that a symmetry of the variables carries a graph to an equal one. A vertex
/// that is always present has the literal `TRUE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    vertices: Vec<Literal>,
    /// Pairs of indices into the vertices, the lesser first; sorted.
    edges: Arc<[[usize; 2]]>,
    /// What must be connected, if not all the present vertices.
    quota: Option<Quota>,
}

/// That the component of `root` has at least `least` vertices, which is one or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    /// `None` if it is never present.
    pub root: Option<usize>,
    pub least: usize,
}

impl Graph {
    /// Leaves out loops, and the vertices that are never present.
    pub fn new(vertices: &[Literal], edges: impl IntoIterator<Item = [usize; 2]>) -> Graph {
        Graph::with_quota(vertices, edges, None)
    }

    pub fn with_quota(
        vertices: &[Literal],
        edges: impl IntoIterator<Item = [usize; 2]>,
        quota: Option<Quota>,
    ) -> Graph {
        let kept = vertices.iter().positions(|&literal| literal != Literal::FALSE);
        let kept = kept.sorted_by_key(|&vertex| vertices[vertex]).collect_vec();
        let mut numbers = vec![None; vertices.len()];
        kept.iter().enumerate().for_each(|(number, &vertex)| numbers[vertex] = Some(number));
        let edges = edges.into_iter().filter_map(|[a, b]| numbers[a].zip(numbers[b]).filter(|_| a != b));
        let edges = edges.map(|(a, b)| [a.min(b), a.max(b)]).sorted_unstable().dedup().collect();
        let quota = quota.map(|quota| Quota { root: quota.root.and_then(|root| numbers[root]), ..quota });
        Graph { vertices: kept.iter().map(|&vertex| vertices[vertex]).collect(), edges, quota }
    }

    pub fn vertices(&self) -> &[Literal] {
        &self.vertices
    }

    pub fn edges(&self) -> &[[usize; 2]] {
        &self.edges
    }

    pub fn quota(&self) -> Option<Quota> {
        self.quota
    }

    /// Replaces each variable by `images[variable]`, which may be a constant.
    pub fn substitute(&self, images: &[Literal]) -> Graph {
        let vertices = self.vertices.iter().map(|literal| literal.substitute(images)).collect_vec();
        if vertices.is_sorted() && vertices.last() != Some(&Literal::FALSE) {
            return Graph { vertices, edges: self.edges.clone(), quota: self.quota };
        }
        Graph::with_quota(&vertices, self.edges.iter().copied(), self.quota)
    }

    /// Whether it is connected, if that is plain without knowing which vertices are present.
    pub fn as_constant(&self) -> Option<bool> {
        match self.quota {
            Some(Quota { root, least }) if root.is_none() || self.vertices.len() < least => Some(false),
            None if self.vertices.len() < 2 => Some(true),
            _ => (self.vertices[0] == Literal::TRUE).then(|| self.is_connected(|_| true)),
        }
    }

    /// Whether the present vertices make at most one component or, if there is a quota, meet that.
    pub fn is_connected(&self, holds: impl Fn(Literal) -> bool) -> bool {
        let is_present = |vertex: usize| holds(self.vertices[vertex]);
        if self.quota.is_some_and(|quota| !quota.root.is_some_and(is_present)) {
            return false;
        }
        let mut components = UnionFind::new(self.vertices.len());
        for &[a, b] in self.edges.iter().filter(|edge| edge.iter().all(|&end| is_present(end))) {
            components.unite(a, b);
        }
        let present = (0..self.vertices.len()).filter(|&vertex| is_present(vertex));
        let Some(Quota { root: Some(root), least }) = self.quota else {
            return present.map(|vertex| components.find(vertex)).all_equal();
        };
        let own = components.find(root);
        present.filter(|&vertex| components.find(vertex) == own).count() >= least
    }
}

impl Quota {
    /// The same as plain gates. The nearest so many vertices of a component are within one step fewer of its root.
    pub fn spelt_out(self, circuit: &mut Circuit, vertices: &[Literal], edges: &[[usize; 2]]) -> Literal {
        let Some(root) = self.root else { return Literal::FALSE };
        let neighbours = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).into_group_map();
        let around = |vertex: &usize| neighbours.get(vertex).into_iter().flatten().copied();
        let (mut reached, mut wave) = (vec![Literal::FALSE; vertices.len()], vec![root]);
        reached[root] = vertices[root];
        for _ in 1..self.least {
            wave = wave
                .iter()
                .flat_map(around)
                .filter(|&vertex| vertex != root)
                .sorted_unstable()
                .dedup()
                .collect();
            let near = wave
                .iter()
                .map(|vertex| circuit.or(around(vertex).map(|other| reached[other])))
                .collect_vec();
            for (&vertex, is_near) in wave.iter().zip(near) {
                reached[vertex] = circuit.and([vertices[vertex], is_near]);
            }
        }
        circuit.reify(Sum::count(reached).at_least(self.least as i64))
    }
}

/// Disjoint sets of numbers, each known by its least member.
pub struct UnionFind(Vec<usize>);

impl UnionFind {
    pub fn new(members: usize) -> UnionFind {
        UnionFind((0..members).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
