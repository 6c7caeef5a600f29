//! The passes that drop things: items of lists, edges and vertices of graphs, and guessed blocks.

use super::subject::{Subject, Subjects};
use super::{graph, list};
use crate::workflow::explore::input::blocks::{self, GuessedBlock};
use crate::workflow::explore::input::{Document, Edit, InputPart, layout};

pub fn announced<'a>(document: &'a Document) -> Subjects<'a> {
    subjects_of(document, layout::announced(document))
}

pub fn announced_anywhere<'a>(document: &'a Document) -> Subjects<'a> {
    subjects_of(document, layout::announced_anywhere(document))
}

pub fn unannounced<'a>(document: &'a Document) -> Subjects<'a> {
    subjects_of(document, layout::unannounced(document))
}

/// Drops one block at a time, since where the next one starts is not known either.
pub fn guessed_blocks<'a>(document: &'a Document) -> Subjects<'a> {
    let blocks = blocks::guessed(document).into_iter();
    Box::new(blocks.map(move |block| Subject::whole(move || without_block(document, &block))))
}

fn subjects_of<'a>(
    document: &'a Document,
    parts: impl Iterator<Item = InputPart> + Send + 'a,
) -> Subjects<'a> {
    Box::new(parts.flat_map(move |part| match part {
        InputPart::List(list) => vec![list::dropping_items(document, list)],
        InputPart::Graph(graph) => {
            let dropping_vertices = list::dropping_items(document, graph.vertices.clone());
            vec![graph::contracting_edges(document, graph), dropping_vertices]
        }
    }))
}

fn without_block(document: &Document, block: &GuessedBlock) -> Vec<Edit> {
    let extents = block.extents.iter().cloned();
    extents.map(|lines| vec![block.count.lowered_by(1), document.removal_of(lines)]).collect()
}
