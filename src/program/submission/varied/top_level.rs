//! The variation that takes from a student's script what runs as soon as a supplied driver imports it.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::DoubtCause;
use crate::program::submission::Source;
use crate::support::text::decode;

/// An unindented line that is a call, a loop, or an assignment that reads the input.
static ACTION: LazyLock<Regex> = LazyLock::new(|| {
    fixed(concat!(
        r"^[\w.]+[ \t]*\(",
        r"|^(?:for|while)\b",
        r"|^[\w, ]+=.*\b(?:input\(|stdin\.read|readFileSync\((?:0|./dev/stdin))",
    ))
});

/// An unindented line that may hold brackets, and yet neither reads nor prints.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    fixed(concat!(
        r"^(?:def|class|async|function|import|from|export|module\.exports|exports\.|Object\.|sys\.set)\b",
        r"|^@|^sys\.set|=>|\b(?:function|lambda|require)\b",
    ))
});

/// A line that goes on with the statement before it.
static CONTINUATION: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"^(?:$|[\s#/)\]}]|(?:else|elif|except|finally|end)\b)"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

pub fn without_top_level_code(source: &Source) -> Option<Source> {
    let driver = source.files.first().filter(|entry_point| entry_point.is_supplied)?;
    if !source.language.interpreted || source.language.project.is_some() {
        return None;
    }
    let mut varied = source.clone();
    for code in source.own_code() {
        let script = decode(&code.content);
        let Some(first) = script.lines().position(is_action) else { continue };
        varied.edit(code.file, without_actions(&script, first).into_bytes());
        varied.premise = Some(DoubtCause::RunsOnImport {
            file: code.file.name.clone(),
            line: first + 1,
            driver: driver.name.clone(),
        });
    }
    varied.unless_same_as(source)
}

fn is_action(line: &str) -> bool {
    ACTION.is_match(line) && !DEFINITION.is_match(line) && !line.starts_with("if")
}

/// Empties the lines of each action. A call after the `first` action goes too, since it may need
/// what that has read.
fn without_actions(script: &str, first: usize) -> String {
    let mut kept = String::new();
    let mut is_dropping = false;
    for (index, line) in script.lines().enumerate() {
        if index >= first && !CONTINUATION.is_match(line) {
            is_dropping = is_action(line) || (line.contains('(') && !DEFINITION.is_match(line));
        }
        if !is_dropping {
            kept += line;
        }
        kept.push('\n');
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_go_and_definitions_keep_their_lines() {
        let script = "A = f(1)\nn = int(input())\ndef g(x):\n    return x\nr = g(n)\nprint(\n  r\n)\nB = 2\n";
        assert_eq!(script.lines().position(is_action), Some(1));
        assert_eq!(
            without_actions(script, 1),
            "A = f(1)\n\ndef g(x):\n    return x\n\n\n\n\nB = 2\n"
        );
    }
}
