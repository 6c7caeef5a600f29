//! Lines that look like a graph's edges, and how to lose vertices while it stays in one piece.

use std::ops::Range;

use super::document::{Document, Edit, Word};
use super::list::{Cells, List, first_label, keeping};
use super::subject::Subject;

/// A larger number is not taken for a count of vertices.
const MOST_VERTICES: usize = 1 << 20;

pub struct Graph {
    vertices: List,
    /// A tree has none of its own.
    edge_count: Option<Word>,
    edges: Range<usize>,
    /// The two of each edge in turn.
    ends: Vec<Word>,
}

impl Graph {
    /// If each of the lines `edges` starts with two numbers that can name one of `order` vertices.
    pub fn new(
        document: &Document,
        header: usize,
        order: Word,
        edge_count: Option<Word>,
        edges: Range<usize>,
    ) -> Option<Self> {
        let len = order.natural().filter(|len| (2..=MOST_VERTICES).contains(len))?;
        let pairs = document.lines[edges.clone()].iter().map(|line| line.words.get(..2));
        let ends = pairs.collect::<Option<Vec<_>>>()?.concat();
        let past_last = first_label(&ends) + len;
        if !ends.iter().all(|end| end.natural().is_some_and(|end| end < past_last)) {
            return None;
        }
        let weights = document.lines[header + 1..edges.start].iter();
        let rows: Vec<_> = weights
            .filter(|line| line.words.len() == len)
            .map(|line| Cells::Words.of(document, line))
            .collect();
        let labels = vec![ends.clone()];
        let vertices = List { len, count: Some(order), rows, labels, ..List::default() };
        Some(Self { vertices, edge_count, edges, ends })
    }

    /// Contracting edges, then dropping vertices.
    pub fn subjects<'a>(self, document: &'a Document) -> [Subject<'a>; 2] {
        let vertices = self.vertices.clone().subject(document);
        let edges = Subject::items(self.edges.len(), move |gone| {
            let survivors = [usize::min, usize::max];
            // Which of two vertices lives on matters only where they have weights.
            let survivors = survivors.into_iter().take(1 + self.vertices.rows.len());
            survivors
                .map(|survivor| self.contracted(document, gone.clone(), survivor))
                .collect::<Vec<_>>()
        });
        [edges, vertices]
    }

    /// Without these edges, the two ends of each having become one vertex.
    fn contracted(
        &self,
        document: &Document,
        gone: Range<usize>,
        survivor: fn(usize, usize) -> usize,
    ) -> Edit {
        let first = first_label(&self.ends);
        let vertex = |end: &Word| end.natural().unwrap_or(first) - first;
        let mut leaders: Vec<_> = (0..self.vertices.len).collect();
        for pair in self.ends[2 * gone.start..2 * gone.end].chunks(2) {
            let [one, other] = [0, 1].map(|end| leader(&mut leaders, vertex(&pair[end])));
            (leaders[one], leaders[other]) = (survivor(one, other), survivor(one, other));
        }
        let left: Vec<_> = (0..leaders.len()).filter(|&vertex| leaders[vertex] == vertex).collect();
        let lines = self.edges.start + gone.start..self.edges.start + gone.end;
        let mut edit = vec![(document.span_of(lines), Vec::new())];
        edit.extend(self.vertices.count.map(|count| count.set(left.len())));
        edit.extend(self.edge_count.map(|count| count.less(gone.len())));
        edit.extend(self.ends.iter().map(|end| {
            let leader = leader(&mut leaders, vertex(end));
            end.set(first + left.partition_point(|&less| less < leader))
        }));
        let rows = self.vertices.rows.iter();
        edit.extend(rows.map(|row| keeping(document, row, |vertex| leaders[vertex] == vertex)));
        edit
    }
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}
