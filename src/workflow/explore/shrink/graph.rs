//! Contracts a graph's edges, so that it loses vertices and stays in one piece.

use std::ops::Range;

use super::subject::Subject;
use crate::workflow::explore::input::{Document, Edit, Graph};

/// Which of two vertices lives on, with its weights, when they become one.
#[derive(Clone, Copy)]
enum Survivor {
    Lower,
    Higher,
}

pub fn contracting_edges<'a>(document: &'a Document, graph: Graph) -> Subject<'a> {
    Subject::items(graph.edges.len(), move |dropped| {
        let mut edits = vec![contracted(document, &graph, &dropped, Survivor::Lower)];
        let has_weights = !graph.vertices.rows.is_empty();
        if has_weights {
            edits.push(contracted(document, &graph, &dropped, Survivor::Higher));
        }
        edits
    })
}

/// The edit that removes the `dropped` edges, and makes one vertex of the two ends of each.
fn contracted(
    document: &Document,
    graph: &Graph,
    dropped: &Range<usize>,
    survivor: Survivor,
) -> Edit {
    let mut merged = UnionFind::new(graph.vertices.len);
    for &[one, other] in &graph.edges[dropped.clone()] {
        merged.join(graph.vertex(one), graph.vertex(other), survivor);
    }
    let survivors: Vec<usize> =
        (0..graph.vertices.len).filter(|&vertex| merged.is_root(vertex)).collect();

    let first_line = graph.edge_lines.start;
    let mut edit = vec![document.removal_of(first_line + dropped.start..first_line + dropped.end)];
    if let Some(count) = graph.vertices.count {
        edit.push(count.set_to(survivors.len()));
    }
    if let Some(count) = graph.edge_count {
        edit.push(count.lowered_by(dropped.len()));
    }
    for &end in graph.edges.as_flattened() {
        let root = merged.root(graph.vertex(end));
        let new_index = survivors.partition_point(|&vertex| vertex < root);
        edit.push(end.set_to(graph.first_label + new_index));
    }
    for weights in &graph.vertices.rows {
        edit.push(weights.keeping(document, |vertex| merged.is_root(vertex)));
    }
    edit
}

/// Sets of vertices that have become one. The root of each set is its survivor.
struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    fn new(len: usize) -> Self {
        Self { parents: (0..len).collect() }
    }

    fn is_root(&self, vertex: usize) -> bool {
        self.parents[vertex] == vertex
    }

    /// Halves the path on its way, so that later searches are short.
    fn root(&mut self, mut vertex: usize) -> usize {
        while !self.is_root(vertex) {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    fn join(&mut self, one: usize, other: usize, survivor: Survivor) {
        let one = self.root(one);
        let other = self.root(other);
        let root = match survivor {
            Survivor::Lower => one.min(other),
            Survivor::Higher => one.max(other),
        };
        self.parents[one] = root;
        self.parents[other] = root;
    }
}
