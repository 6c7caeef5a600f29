//! Reads `[[rules]]`.

use std::path::Path;

use regex::RegexBuilder;
use toml::Spanned;

use crate::problem::load::manifest::RuleTable;
use crate::program::submission::{Demand, SourceRule};
use crate::support::error::Result;
use crate::support::settings::deduction::Deduction;
use crate::support::settings::toml_file::TomlFile;

/// `path` is the `problem.toml` that has the `tables`.
pub fn read(tables: &[Spanned<RuleTable>], path: &Path) -> Result<Vec<SourceRule>> {
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let file = TomlFile::read(path)?;
    tables.iter().map(|table| rule(table, &file)).collect()
}

fn rule(table: &Spanned<RuleTable>, file: &TomlFile) -> Result<SourceRule> {
    let RuleTable { forbid, require, message, penalty } = table.get_ref();
    let (demand, written) = match (forbid, require) {
        (Some(pattern), None) => (Demand::Forbid, pattern),
        (None, Some(pattern)) => (Demand::Require, pattern),
        _ => {
            return Err(file
                .error_at(table.span().start, "a rule needs either `forbid` or `require`")
                .fix("write one [[rules]] for each pattern"));
        }
    };
    let wrong = |cause: &str| file.error_at(written.span().start, cause);
    let text = written.get_ref();
    if text.contains('\u{8}') {
        return Err(wrong(r"in double quotes, `\b` is a backspace")
            .fix(r"put the pattern in single quotes, as in '\bsorted\b'"));
    }
    let pattern = RegexBuilder::new(text).multi_line(true).build().map_err(|error| {
        let cause = error.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        wrong(&format!("this is no regular expression: {cause}"))
            .fix(r"write a bracket or a dot that stands for itself as \( or \.")
    })?;
    if pattern.is_match("") {
        return Err(wrong("the pattern matches any source, even an empty one")
            .fix("look for a `|` at its end, or a `*` or `?` too many"));
    }
    Ok(SourceRule {
        demand,
        pattern,
        message: message.split_whitespace().collect::<Vec<_>>().join(" "),
        penalty: penalty.unwrap_or(Deduction::ALL),
    })
}
