//! Tells whether a C or C++ file needs the sources beside it.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::scan::{Node, text_of};
use crate::program::language::code_only;

/// Whether `entry` includes none of the `nodes`, and calls on nothing that only they define.
pub fn stands_alone(entry: &Node, nodes: &[Node]) -> bool {
    let text = text_of(&entry.file);
    let code = code_only(&text);
    let mentioned: HashSet<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let own = functions(&code);
    let is_needed = |other: &Node| {
        let is_called = |name: &String| mentioned.contains(name.as_str()) && !own.contains(name);
        entry.includes(&other.file.name)
            || !other.has_main && functions(&code_only(&text_of(&other.file))).iter().any(is_called)
    };
    let declares_elsewhere = ["extern", "operator"].iter().any(|word| mentioned.contains(word));
    !declares_elsewhere && !nodes.iter().any(is_needed)
}

/// The names before a parenthesis, wherever a body opens.
fn functions(code: &str) -> HashSet<String> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\w+)\s*\(").expect("a fixed pattern"));
    let code: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    let code = code.join("\n");
    // The end of a `for` loop's head closes a parenthesis that it did not open.
    let is_head =
        |part: &&str| part.ends_with('{') && part.matches('(').count() == part.matches(')').count();
    let heads = code.split_inclusive([';', '{', '}']).filter(is_head);
    let names = heads.map(|head| NAME.captures_iter(head).map(|found| found[1].to_owned()));
    let is_keyword = |name: &String| ["if", "for", "while", "switch"].contains(&name.as_str());
    // What follows a keyword is a call.
    names.flat_map(|names| names.take_while(|name| !is_keyword(name))).collect()
}
