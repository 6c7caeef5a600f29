//! Learns, from the cases, the reference and the starter, which functions `[function]` asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::problem::{Case, ReadAs};
use crate::program::language::{Function, called_names, defined_names};
use crate::program::notebook::script_name;
use crate::program::submission::{SourceFile, own_files_below, text_of};
use crate::support::files::{name_of, read_at_most};

/// The rest of a longer input is data.
const SEARCHED_BYTES: u64 = 4096;

/// What cannot be read adds no name here, and is reported where it is used.
pub fn add_names(
    function: &mut Function,
    cases: &[Case],
    solutions: &[PathBuf],
    starter: &[SourceFile],
) {
    let mut models: Vec<_> = solutions.iter().flat_map(|path| files_of(path)).collect();
    models.extend_from_slice(starter);
    let defined: BTreeSet<_> = models.iter().flat_map(names_defined_in).collect();

    // Cases that are yet to be generated may call any of them.
    function.called =
        if cases.is_empty() { defined.clone() } else { cases.iter().flat_map(calls_of).collect() };
    function.required = &(&function.called & &defined) - &defined_names(&function.setup);
}

fn files_of(program: &Path) -> Vec<SourceFile> {
    if program.is_dir() {
        own_files_below(program).unwrap_or_default()
    } else {
        vec![SourceFile::new(name_of(program), program)]
    }
}

fn names_defined_in(file: &SourceFile) -> BTreeSet<String> {
    // Under a script's name, a notebook reads as its code cells.
    let script = SourceFile::new(script_name(&file.name), &file.path);
    defined_names(&text_of(&script))
}

fn calls_of(case: &Case) -> BTreeSet<String> {
    let start = case.input().open(ReadAs::Text).and_then(|text| read_at_most(text, SEARCHED_BYTES));
    called_names(&String::from_utf8_lossy(&start.unwrap_or_default()))
}
