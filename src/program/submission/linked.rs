//! Tells which files a program in C, C++ or Java uses, since all of them are compiled.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::scan::{ScannedFile, text_of};
use crate::program::language::Language;

/// A line that defines nothing for other files.
static PREAMBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\s*(?:#.*|(?:import|package|using)\b[^;]*;)").expect("a fixed pattern")
});

/// A name that is being defined, in code outside all brackets.
static DEFINED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"\b(?:class|interface|enum|record|struct|namespace)\s+(\w+)",
        r"|\b(operator)\b|\b([^\W\d]\w*)\s*(?:[(\[=,;]|::)",
    ))
    .expect("a fixed pattern")
});

/// Moves from `rest` to `kept` every file that a kept one includes or names a part of, directly or
/// not.
pub fn add_linked(kept: &mut Vec<ScannedFile>, rest: Vec<ScannedFile>, language: &Language) {
    let mut rest: Vec<_> = rest.into_iter().map(|file| Candidate::new(file, language)).collect();
    let mut next = 0;
    while let Some(user) = kept.get(next) {
        let code = code_of(user, language);
        let words: HashSet<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_used = |other: &mut Candidate| {
            user.includes(other.file.name())
                || other.names.iter().any(|name| words.contains(name.as_str()))
        };
        let used: Vec<_> = rest.extract_if(.., is_used).map(|used| used.file).collect();
        kept.extend(used);
        next += 1;
    }
}

struct Candidate {
    file: ScannedFile,
    /// By which another file can use it without including it. A header has none.
    names: Vec<String>,
}

impl Candidate {
    fn new(file: ScannedFile, language: &Language) -> Self {
        let is_source = language.is_source(file.name());
        let names = if is_source { outer_names(&code_of(&file, language)) } else { Vec::new() };
        Self { file, names }
    }
}

fn code_of(file: &ScannedFile, language: &Language) -> String {
    let text = text_of(&file.file);
    language.code_only(&text).unwrap_or(text)
}

fn outer_names(code: &str) -> Vec<String> {
    let mut outer = String::new();
    // For each open bracket, whether it hides its names from other files.
    let mut hides = Vec::new();
    for character in PREAMBLE.replace_all(code, "").chars() {
        let is_outer = !hides.contains(&true);
        match character {
            '{' if is_outer => hides.push(!opens_shared_block(&outer)),
            '(' | '{' => hides.push(true),
            ')' | '}' => {
                hides.pop();
            }
            _ => {}
        }
        if is_outer {
            outer.push(character);
        }
    }
    let found = DEFINED.captures_iter(&outer);
    found.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().into())).collect()
}

/// Whether a `{` after this code opens `extern "C"`, whose literal is blank.
fn opens_shared_block(before: &str) -> bool {
    before.trim_end().ends_with("extern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outer_names_are_offered_to_other_files() {
        let c = "#include <a.h>\nint size = 2;\nvoid order(int n) { int i; qsort(n); }";
        assert_eq!(outer_names(c), ["size", "order"]);
        assert_eq!(outer_names("extern     { void order() {} }"), ["order"]);
        let java = "import java.util.List;\nclass Old { void f() {} }\nenum Kind { A, B }";
        assert_eq!(outer_names(java), ["Old", "Kind"]);
    }
}
