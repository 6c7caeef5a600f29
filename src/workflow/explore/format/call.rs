//! Reads the literals of a Python call. Only they change, so the call keeps its types.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::reading::{Column, Place, Reading, Sequence, Value};
use crate::model::Area;
use crate::support::groups::distinct;
use crate::workflow::explore::input::{Document, List, Punctuation, Row, Span};

/// Brackets that are nested more deeply are not looked into.
const MOST_DEPTH: usize = 20;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"(?<comment>#[^\n]*)",
        r#"(?<odd>\w*(?s:""".*?"""|'''.*?''')|\w+(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'))"#,
        r#"(?<string>"[^"\\\n]*"|'[^'\\\n]*')"#,
        r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#,
        r"(?<number>-?\d[\w.]*)",
        r"(?<name>\w+)",
        r"\S",
    ];
    Regex::new(&format!("(?-u){}", kinds.join("|"))).expect("a fixed pattern")
});

pub struct CallFormat {
    /// The tuples and the rows of matrices whose length differs between inputs.
    stretchy: BTreeSet<Nesting>,
}

/// Where a pair of brackets stands in the call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nesting {
    area: Area,
    depth: usize,
}

/// A piece of an expression.
enum Node {
    Number(Span),
    /// Without the quotes.
    String(Span),
    Brackets(Brackets),
}

struct Brackets {
    kind: BracketKind,
    items: Vec<Item>,
    /// Where the closing bracket stands.
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BracketKind {
    /// A call's arguments, or an index.
    Arguments,
    List,
    Tuple,
    Braces,
}

/// What stands between two commas.
#[derive(Default)]
struct Item {
    span: Option<Span>,
    nodes: Vec<Node>,
}

/// The name before the first parenthesis of the input's last line.
pub fn called_function(input: &[u8]) -> &[u8] {
    let last_line = input.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or(input);
    match last_line.iter().position(|&byte| byte == b'(') {
        Some(end) if !last_line[0].is_ascii_whitespace() => &last_line[..end],
        _ => &[],
    }
}

impl CallFormat {
    pub fn learn(documents: &[Document]) -> Self {
        let mut lengths: BTreeMap<Nesting, Vec<usize>> = BTreeMap::new();
        let nothing_stretchy = Self { stretchy: BTreeSet::new() };
        for document in documents {
            for (nesting, length) in nothing_stretchy.walk(document).lengths {
                lengths.entry(nesting).or_default().push(length);
            }
        }
        lengths.retain(|_, seen| distinct(seen.iter()).len() > 1);
        Self { stretchy: lengths.into_keys().collect() }
    }

    pub fn read(&self, document: &Document) -> Reading {
        self.walk(document).reading
    }

    fn walk<'a>(&'a self, document: &'a Document<'a>) -> Walker<'a> {
        let mut walker = Walker {
            format: self,
            document,
            reading: Reading::default(),
            lengths: Vec::new(),
            arguments: 0,
        };
        for item in parse(document.bytes) {
            walker.visit_arguments(&item.nodes);
        }
        walker
    }
}

/// The items of the whole text, as if it stood in brackets.
fn parse(text: &[u8]) -> Vec<Item> {
    let opened = |kind| Brackets { kind, items: vec![Item::default()], end: text.len() };
    let mut open = vec![opened(BracketKind::Arguments)];
    // Where a name, a literal or a closing bracket has just ended.
    let mut operand_end = None;
    for token in TOKEN.captures_iter(text) {
        let span = token.get_match().range();
        let follows_operand = operand_end == Some(span.start);
        let first = text[span.start];
        if token.name("comment").is_some() {
            continue;
        }
        if b")]}".contains(&first)
            && open.len() > 1
            && let Some(mut closed) = open.pop()
        {
            closed.end = span.start;
            closed.items.retain(|item| item.span.is_some());
            last_item(&mut open).nodes.push(Node::Brackets(closed));
        }
        if first == b',' {
            open.last_mut().expect("the outermost stays open").items.push(Item::default());
            continue;
        }
        let item = last_item(&mut open);
        item.span = Some(item.span.as_ref().map_or(span.start, |so_far| so_far.start)..span.end);
        if token.name("number").is_some() && !follows_operand {
            item.nodes.push(Node::Number(span.clone()));
        } else if token.name("string").is_some() {
            item.nodes.push(Node::String(span.start + 1..span.end - 1));
        }
        match first {
            _ if open.len() > MOST_DEPTH => return Vec::new(),
            b'(' | b'[' if follows_operand => open.push(opened(BracketKind::Arguments)),
            b'(' => open.push(opened(BracketKind::Tuple)),
            b'[' => open.push(opened(BracketKind::List)),
            b'{' => open.push(opened(BracketKind::Braces)),
            _ => {}
        }
        let is_operand = span.len() > 1 || first.is_ascii_alphanumeric() || b"_)]".contains(&first);
        operand_end = is_operand.then_some(span.end);
    }
    open.swap_remove(0).items
}

fn last_item(open: &mut [Brackets]) -> &mut Item {
    let innermost = open.last_mut().expect("the outermost stays open");
    innermost.items.last_mut().expect("open brackets have an item")
}

struct Walker<'a> {
    format: &'a CallFormat,
    document: &'a Document<'a>,
    reading: Reading,
    /// How many items each pair of brackets has.
    lengths: Vec<(Nesting, usize)>,
    /// How many arguments have been met.
    arguments: usize,
}

impl Walker<'_> {
    /// Each literal that is no part of another counts as an argument.
    fn visit_arguments(&mut self, nodes: &[Node]) {
        for node in nodes {
            if let Node::Brackets(Brackets { kind: BracketKind::Arguments, items, .. }) = node {
                items.iter().for_each(|item| self.visit_arguments(&item.nodes));
                continue;
            }
            let area = Area::Argument(self.arguments);
            self.arguments += 1;
            self.visit(node, Place::of_area(area), 0, 0);
            if let Node::Brackets(brackets) = node {
                self.add_sequence(&[brackets], Nesting { area, depth: 0 });
            }
        }
    }

    fn visit(&mut self, node: &Node, place: Place, row: usize, depth: usize) {
        let value = match node {
            Node::Number(span) => Value::word(self.document, span.clone(), place, row)
                .filter(|value| value.number.is_some()),
            Node::String(span) => Value::free_text(self.document, span.clone(), place, row),
            Node::Brackets(brackets) => return self.visit_brackets(brackets, place, depth),
        };
        self.reading.values.extend(value);
    }

    fn visit_brackets(&mut self, brackets: &Brackets, place: Place, depth: usize) {
        let nesting = Nesting { area: place.area, depth };
        let width = brackets.items.len();
        self.lengths.push((nesting, width));
        let is_record = !self.is_sequence(brackets, nesting);
        for (index, item) in brackets.items.iter().enumerate() {
            for (part, node) in item.nodes.iter().enumerate() {
                let column = match item.nodes.len() {
                    1 if is_record => Some(Column { index, width }),
                    1 => place.column,
                    // As a dictionary's key and value.
                    parts => Some(Column { index: part, width: parts }),
                };
                let row = if item.nodes.len() == 1 { brackets.end } else { item.end() };
                self.visit(node, Place { column, ..place }, row, depth + 1);
            }
        }

        let inner = Nesting { depth: depth + 1, ..nesting };
        let children: Vec<&Brackets> = brackets.items.iter().filter_map(Item::brackets).collect();
        let is_matrix = children.len() > 1
            && children.len() == width
            && children.iter().all(|child| child.items.len() == children[0].items.len());
        if !is_matrix {
            children.iter().for_each(|child| self.add_sequence(&[child], inner));
        } else if self.format.stretchy.contains(&inner) {
            self.add_sequence(&children, inner);
        }
    }

    fn is_sequence(&self, brackets: &Brackets, nesting: Nesting) -> bool {
        match brackets.kind {
            BracketKind::Arguments => false,
            BracketKind::List | BracketKind::Braces if nesting.depth == 0 => true,
            _ => self.format.stretchy.contains(&nesting),
        }
    }

    /// `rows` are equally long, and change together.
    fn add_sequence(&mut self, rows: &[&Brackets], nesting: Nesting) {
        if !self.is_sequence(rows[0], nesting) {
            return;
        }
        let list = match rows[0].items.len() {
            0 => List::default(),
            _ => List::of_columns(rows.iter().map(|row| row.as_row()).collect(), None),
        };
        // An empty set would be a dictionary.
        let fewest_items =
            if rows[0].kind == BracketKind::Braces || rows.len() > 1 { 1 } else { 0 };
        self.reading.sequences.push(Sequence {
            area: nesting.area,
            lists: vec![list],
            fewest_items,
        });
    }
}

impl Item {
    fn brackets(&self) -> Option<&Brackets> {
        match &self.nodes[..] {
            [.., Node::Brackets(brackets)] => Some(brackets),
            _ => None,
        }
    }

    fn end(&self) -> usize {
        self.span.as_ref().map_or(0, |span| span.end)
    }
}

impl Brackets {
    fn as_row(&self) -> Row {
        let after_lone_cell = if self.kind == BracketKind::Tuple { "," } else { "" };
        let cells = self.items.iter().filter_map(|item| item.span.clone()).collect();
        Row::new(cells, self.end, Punctuation { gap: ", ", after_lone_cell })
    }
}
