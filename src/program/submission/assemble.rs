//! A submission's files of one language: which could start a program, and which join it.

use std::path::Path;
use std::sync::Arc;

use super::scan::{Node, header_folders, pull_in};
use super::{Assignment, Source, SourceFile, same_name};
use crate::program::language::Language;

/// The name under which a supplied driver can import a submission's entry point.
const DRIVEN_MODULE: &str = "solution";

/// The files of one language.
pub struct Pile<'a> {
    pub language: &'a Arc<Language>,
    pub nodes: Vec<Node>,
}

impl<'a> Pile<'a> {
    pub fn of(files: &[SourceFile], language: &'a Arc<Language>) -> Self {
        let belongs = |file: &&SourceFile| {
            language.is_source(&file.name) || language.is_companion(&file.name)
        };
        let nodes = files.iter().filter(belongs).map(|file| Node::read(file.clone(), language));
        Self { language, nodes: nodes.collect() }
    }

    /// The one source that a supplied driver asks for, whatever the student tried it out with.
    pub fn called_by_driver(&self, assignment: Assignment) -> Option<usize> {
        let language = self.language;
        let supplied = Pile::of(assignment.supplied, language).nodes;
        if !supplied.iter().any(|node| is_driver(node, language)) {
            return None;
        }
        let signs: [&dyn Fn(&Node) -> bool; 3] = [
            &|node| supplied.iter().any(|user| user.uses(&node.file.name, language)),
            &|node| same_name(&node.stem(), assignment.id),
            &|node| supplied.iter().any(|header| header.stem() == node.stem()),
        ];
        let own = (self.nodes.iter().enumerate())
            .filter(|(_, node)| language.is_source(&node.file.name) && !is_among(node, &supplied));
        signs.iter().find_map(|sign| {
            let mut found = own.clone().filter(|(_, node)| sign(node));
            found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
        })
    }

    /// Whether a program could start from this file.
    pub fn is_start(&self, index: usize) -> bool {
        let (node, language) = (&self.nodes[index], self.language);
        if !language.is_source(&node.file.name) || node.is_test() && language.interpreted {
            return false;
        }
        if !language.interpreted {
            return node.has_main || language.main.is_none();
        }
        let is_main = |node: &Node| node.stem().eq_ignore_ascii_case("main");
        let mut users = (self.nodes.iter())
            .filter(|user| !user.may_be_test() && user.uses(&node.file.name, language));
        is_main(node) || if node.has_main { !users.any(is_main) } else { users.next().is_none() }
    }

    /// The entry point, the files that cannot start a program of their own, and the teacher's.
    pub fn assemble(mut self, entry: usize, supplied: &[SourceFile]) -> Source {
        let language = self.language;
        // A compiler would fail on a test for want of its framework.
        let is_for_tests = |node: &Node| {
            let is_declared = || self.nodes[entry].includes_header_of(&node.file.name, language);
            node.is_test()
                || node.may_be_test()
                    && !self.nodes[entry].may_be_test()
                    && language.is_source(&node.file.name)
                    && language.import.is_some()
                    && !is_declared()
        };
        let mut is_part = (0..self.nodes.len())
            .map(|index| {
                index != entry && !self.is_start(index) && !is_for_tests(&self.nodes[index])
            })
            .collect::<Vec<_>>();
        is_part.remove(entry);
        let mut kept = vec![self.nodes.remove(entry)];
        let mut is_part = is_part.into_iter();
        kept.extend(self.nodes.extract_if(.., |_| is_part.next().unwrap_or_default()));

        let supplied = Pile::of(supplied, language).nodes;
        kept.retain(|node| !is_among(node, &supplied));
        self.nodes.retain(|node| !is_among(node, &supplied));
        strip_shared_folder(&mut kept, &mut self.nodes);
        let (drivers, helpers): (Vec<_>, Vec<_>) =
            supplied.into_iter().partition(|node| is_driver(node, language));
        if let Some(driver) = drivers.first()
            && !kept.iter().chain(&self.nodes).any(|node| driver.uses(&node.file.name, language))
            && let Some(entry) = kept.first_mut()
        {
            let module = entry.file.name.with_file_name(DRIVEN_MODULE);
            let module = module.with_extension(entry.file.name.extension().unwrap_or_default());
            if driver.uses(&module, language) {
                entry.file.name = module;
            }
        }
        let mut kept: Vec<_> = drivers.into_iter().chain(kept).chain(helpers).collect();
        pull_in(&mut kept, self.nodes, language);

        source_of(&kept, language)
    }
}

/// Adds the spare files that the program names, and the source behind each header among them.
pub fn draw_on(source: Source, spares: &[SourceFile]) -> Source {
    let language = &source.language;
    let mut spares = Pile::of(spares, language).nodes;
    let is_taken = |spare: &Node| source.files.iter().any(|file| file.name == spare.file.name);
    spares.retain(|spare| (language.interpreted || !spare.has_main) && !is_taken(spare));
    if spares.is_empty() {
        return source;
    }
    let mut kept = Pile::of(&source.files, language).nodes;
    let is_declared = |spare: &mut Node| {
        kept.iter().any(|user| user.includes_header_of(&spare.file.name, language))
    };
    let declared: Vec<_> = spares.extract_if(.., is_declared).collect();
    kept.extend(declared);
    pull_in(&mut kept, spares, language);
    source_of(&kept, language)
}

fn source_of(nodes: &[Node], language: &Arc<Language>) -> Source {
    let folder_is_package = language.folder_is_package;
    let is_elsewhere =
        |node: &Node| folder_is_package && node.file.name.parent() != nodes[0].file.name.parent();
    let is_included = |node: &Node| nodes.iter().any(|user| user.includes(&node.file.name));
    let file = |(index, node): (usize, &Node)| SourceFile {
        included: index > 0 && (is_elsewhere(node) || is_included(node)),
        ..node.file.clone()
    };
    let mut language = language.clone();
    if language.is_c_family() {
        for folder in header_folders(nodes) {
            let flag = format!("-iquote./{folder}");
            if !language.flags.contains(&flag) {
                Arc::make_mut(&mut language).flags.0.push(flag);
            }
        }
    }
    Source { language, files: nodes.iter().enumerate().map(file).collect() }
}

/// Drops the folders that hold the whole program, so that supplied files come to lie beside it.
fn strip_shared_folder(kept: &mut [Node], others: &mut [Node]) {
    let Some(first) = kept.first().map(|node| node.file.name.clone()) else { return };
    let holds_all = |folder: &&Path| kept.iter().all(|node| node.file.name.starts_with(folder));
    let shared = first.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    for node in kept.iter_mut().chain(others) {
        if let Ok(name) = node.file.name.strip_prefix(shared) {
            node.file.name = name.to_owned();
        }
    }
}

fn is_driver(supplied: &Node, language: &Language) -> bool {
    supplied.has_main || language.interpreted && supplied.stem().eq_ignore_ascii_case("main")
}

/// Whether one of the `supplied` files goes in its place.
fn is_among(node: &Node, supplied: &[Node]) -> bool {
    supplied.iter().any(|other| other.file.name.file_name() == node.file.name.file_name())
}
