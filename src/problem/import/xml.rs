//! Parses a package's XML within limits, and finds its elements.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::support::error::{Error, Result};
use crate::support::text::short_message;

/// The parser recurses, so deeper nesting could exhaust the stack.
const DEEPEST: usize = 64;

/// How each kind of markup that is no element starts after its `<`, and how it ends.
const NO_ELEMENTS: [(&str, &str); 4] =
    [("![CDATA[", "]]>"), ("!--", "-->"), ("?", "?>"), ("!", "!")];

pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>> {
    let wrong = |cause: &str| {
        Error::file(path, format!("cannot be read as XML: {}", short_message(cause.as_bytes())))
            .fix("correct that place, or export the problem again")
    };
    if let Some(cause) = broken_limit(text) {
        return Err(wrong(cause));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options)
        .map_err(|cause| wrong(&cause.to_string()))
}

/// Entities can exhaust memory, and deep nesting the stack.
fn broken_limit(mut rest: &str) -> Option<&'static str> {
    let mut depth = 0_usize;
    while let Some((_, tag)) = rest.split_once('<') {
        if tag.starts_with("!ENTITY") {
            return Some("it defines entities");
        }
        if let Some((_, end)) = NO_ELEMENTS.iter().find(|(start, _)| tag.starts_with(start)) {
            (_, rest) = tag.split_once(end)?;
            continue;
        }
        let length = tag_length(tag)?;
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag[..length].ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            return Some("its elements lie more than 64 deep");
        }
        rest = &tag[length..];
    }
    None
}

/// The place of the first `>` outside quotes.
fn tag_length(tag: &str) -> Option<usize> {
    let mut open_quote = None;
    for (at, character) in tag.char_indices() {
        match (open_quote, character) {
            (None, '>') => return Some(at),
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    None
}

/// The elements at a path such as `assets/solutions/solution`.
pub fn elements<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |parents, name| {
        let all = parents.iter().flat_map(Node::children);
        all.filter(|child| child.is_element() && child.has_tag_name(name)).collect()
    })
}

pub fn element<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Option<Node<'a, 'x>> {
    elements(node, path).first().copied()
}

/// All of an element's text, in however many pieces it is written.
pub fn text_of(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|piece| piece.text()).collect()
}
