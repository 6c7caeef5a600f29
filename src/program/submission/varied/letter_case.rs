//! The variation that spells files' names as this machine needs them. Windows and macOS find
//! `grid.h` under the name `Grid.h`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::model::DoubtCause;
use crate::program::submission::Source;
use crate::support::files::name_of;

/// A system header in an `#include`, or else a file's name at the end of a string.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)#\s*include\s*<(?<header>[\w.+]+)>|(?<file>[^"'`<>/\\\n]+\.\w+)["'`>]"#;
    Regex::new(pattern).expect("a fixed pattern")
});

pub fn with_true_names(source: &Source) -> Option<Source> {
    let files = source.files.iter().chain(&source.data);
    let names: BTreeSet<_> = files.map(|file| name_of(&file.name)).collect();
    let mut varied = source.clone();
    for code in source.own_code() {
        let mut content = code.content.clone();
        for found in NAME.captures_iter(&code.content) {
            let Some(named) = found.name("header").or(found.name("file")) else { continue };
            let Ok(text) = str::from_utf8(named.as_bytes()) else { continue };
            let Some(actual) = true_name(text, &found, &names) else { continue };
            content[named.range()].copy_from_slice(actual.as_bytes());
            varied.premise = Some(DoubtCause::IncludeInOtherCase {
                named: Path::new(text).to_owned(),
                actual: actual.into(),
            });
        }
        if content != code.content {
            varied.edit(code.file, content);
        }
    }
    varied.unless_same_as(source)
}

/// The name that differs from `named` only in the case of ASCII letters, if `named` is not right.
fn true_name(named: &str, found: &Captures, names: &BTreeSet<String>) -> Option<String> {
    if names.contains(named) {
        return None;
    }
    if let Some(own_file) = names.iter().find(|name| name.eq_ignore_ascii_case(named)) {
        return Some(own_file.clone());
    }
    // The standard headers are all in lower case.
    let lower_case = named.to_ascii_lowercase();
    (found.name("header").is_some() && lower_case != named).then_some(lower_case)
}
