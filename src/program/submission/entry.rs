//! Finds the one program among a submission's files: its language, entry point and parts.

use std::sync::Arc;

use super::assemble::Pile;
use super::linkage::stands_alone;
use super::scan::{Node, pull_in};
use super::{Assignment, Program, Source, SourceFile};
use crate::program::language::{Language, Languages};
use crate::support::text::{display_path, first_few};

/// Comparing every file with every other must stay quick.
const MOST_SOURCES: usize = 500;

/// The scripts that may start one named for the problem. Any other that imports it is only trying it out.
const LAUNCHERS: [&str; 5] = ["main", "run", "app", "driver", "index"];

/// The error says why there is no one program, and what would settle it.
pub fn choose(
    files: Vec<SourceFile>,
    assignment: Assignment,
    languages: &Languages,
) -> Result<Source, String> {
    let sources: Vec<_> =
        files.iter().filter(|file| languages.of_file(&file.name).is_some()).collect();
    if let ([file], [], Some(language)) =
        (&files[..], assignment.supplied, files.first().and_then(|f| languages.of_file(&f.name)))
    {
        return Ok(Source { language: language.clone(), files: vec![file.clone()] });
    }
    if sources.len() > MOST_SOURCES {
        return Err(format!("more than {MOST_SOURCES} source files are too many for one program"));
    }
    let present = |language: &&Arc<Language>| {
        let claims =
            |file: &&SourceFile| languages.of_file(&file.name).is_some_and(|l| l.id == language.id);
        // A header alone is a whole submission where the teacher supplies the rest.
        let header = |file: &SourceFile| language.is_companion(&file.name);
        let driven = assignment.supplied.iter().any(|file| language.is_source(&file.name));
        sources.iter().any(claims) || (sources.is_empty() && driven && files.iter().any(header))
    };
    let mut piles: Vec<_> =
        languages.iter().filter(present).map(|language| Pile::of(&files, language)).collect();
    if piles.is_empty() {
        let found = if files.is_empty() {
            String::new()
        } else {
            format!(" among {}", names(files.iter()))
        };
        return Err(format!(
            "no source file{found}; the known kinds are {}",
            languages.extension_list()
        ));
    }
    let (pile, entry) = find_entry(&piles, assignment)?;
    let pile = piles.swap_remove(pile);
    let start = &pile.nodes[entry];
    if pile.language.is_c_family()
        && assignment.supplied.is_empty()
        && start.has_main
        && same_name(&start.stem(), assignment.id)
        && stands_alone(start, &pile.nodes)
    {
        let nodes = vec![start.clone()];
        return Ok(Pile { nodes, ..pile }.assemble(0, &[]));
    }
    let handed_in = names(pile.nodes.iter().map(|node| &node.file));
    let source = pile.assemble(entry, assignment.supplied);
    if source.files.iter().all(|used| files.iter().all(|file| file.path != used.path)) {
        return Err(format!(
            "nothing is left to judge: the supplied files go in place of {handed_in}"
        ));
    }
    Ok(source)
}

/// A problem's own program, with only those of its neighbours that it names.
pub fn with_neighbours(
    entry: SourceFile,
    neighbours: Vec<SourceFile>,
    language: &Arc<Language>,
    assignment: Assignment,
) -> Program {
    let mut nodes = vec![Node::read(entry, language)];
    pull_in(&mut nodes, Pile::of(&neighbours, language).nodes, language);
    Program::Source(Pile { language, nodes }.assemble(0, assignment.supplied))
}

/// The pile, and the place in it, of the file that the program starts from.
fn find_entry(piles: &[Pile], assignment: Assignment) -> Result<(usize, usize), String> {
    if let [pile] = piles
        && let Some(entry) = pile.called_by_driver(assignment)
    {
        return Ok((0, entry));
    }
    let all =
        piles.iter().enumerate().flat_map(|(p, pile)| (0..pile.nodes.len()).map(move |n| (p, n)));
    let node = |&(p, n): &(usize, usize)| &piles[p].nodes[n];
    let sources: Vec<_> =
        all.clone().filter(|at| piles[at.0].language.is_source(&node(at).file.name)).collect();
    let starts: Vec<_> = sources.iter().copied().filter(|&(p, n)| piles[p].is_start(n)).collect();
    // A file named for the problem that is only a part of another program leaves the start to that.
    let is_part = |at: &(usize, usize)| {
        !node(at).has_main
            && starts.iter().any(|start| {
                let language = piles[at.0].language;
                start != at
                    && start.0 == at.0
                    && (!language.interpreted
                        || LAUNCHERS.iter().any(|name| same_name(&node(start).stem(), name))
                            && node(start).uses(&node(at).file.name, language))
            })
    };
    let named: Vec<_> = (sources.iter().copied())
        .filter(|at| same_name(&node(at).stem(), assignment.id) && !is_part(at))
        .collect();
    let driven = piles.len() == 1
        && assignment.supplied.iter().any(|f| piles[0].language.is_source(&f.name));
    match [&named, &starts, &sources]
        .into_iter()
        .find(|found| !found.is_empty())
        .map(|found| &found[..])
    {
        Some([only]) => Ok(*only),
        None => Ok((0, 0)),
        Some([first, ..]) if driven && starts.is_empty() => Ok(*first),
        Some(several) => {
            let files = names(several.iter().map(|at| &node(at).file));
            let fault = if named.is_empty() && starts.is_empty() {
                "no file has a main"
            } else {
                "several files could be the solution"
            };
            Err(format!(
                "{fault}: {files}; the one named after the problem, {}, would count",
                assignment.id
            ))
        }
    }
}

/// `TamworthTwo` and `tamworth_two` are both `tamworth-two`.
pub fn same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    plain(one) == plain(other)
}

fn names<'a>(files: impl Iterator<Item = &'a SourceFile>) -> String {
    first_few(files.map(|file| display_path(&file.name)))
}

#[cfg(test)]
mod tests;
