//! Lines that look like a graph's edges.

use std::ops::Range;

use super::document::{Document, Word};
use super::list::{List, Row};
use super::numbers::first_label;

/// A larger number is not taken for a count of vertices.
const MOST_VERTICES: usize = 1 << 20;

pub struct Graph {
    /// The rows of this list hold the vertices' weights, if they have any.
    pub vertices: List,
    /// A tree has no count of its own for its edges.
    pub edge_count: Option<Word>,
    pub edge_lines: Range<usize>,
    /// The two ends of each edge.
    pub edges: Vec<[Word; 2]>,
    /// The first vertex's number: 0 or 1.
    pub first_label: usize,
}

impl Graph {
    /// `None` unless each of the `edge_lines` starts with two numbers that can name a vertex.
    /// The counts stand in the line `header`.
    pub(super) fn recognize(
        document: &Document,
        header: usize,
        vertex_count: Word,
        edge_count: Option<Word>,
        edge_lines: Range<usize>,
    ) -> Option<Self> {
        let len = vertex_count.natural()?;
        if !(2..=MOST_VERTICES).contains(&len) {
            return None;
        }
        let mut edges: Vec<[Word; 2]> = Vec::new();
        for line in &document.lines[edge_lines.clone()] {
            edges.push(*line.words.first_chunk()?);
        }
        let ends = edges.concat();
        let first_label = first_label(&ends);
        if !ends.iter().all(|end| end.natural().is_some_and(|label| label < first_label + len)) {
            return None;
        }
        let weights = document.lines[header + 1..edge_lines.start]
            .iter()
            .filter(|line| line.words.len() == len)
            .map(|line| Row::of_words(&line.words))
            .collect();
        let vertices = List {
            len,
            count: Some(vertex_count),
            rows: weights,
            label_sets: vec![ends],
            ..List::default()
        };
        Some(Self { vertices, edge_count, edge_lines, edges, first_label })
    }

    /// The vertex that an edge's end names, counted from 0.
    pub fn vertex(&self, end: Word) -> usize {
        end.natural().unwrap_or(self.first_label) - self.first_label
    }
}
