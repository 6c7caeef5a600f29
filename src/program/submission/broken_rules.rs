//! Searches a student's own code for what a problem's `[[rules]]` forbid or require.

use std::collections::HashMap;
use std::path::PathBuf;

use super::linked::add_linked;
use super::scan::{ScannedFile, add_imported, scan};
use super::source_rule::{Demand, SourceRule};
use super::{Assignment, Program, Project, Source, SourceFile, Start};
use crate::model::BrokenRule;
use crate::program::language::Language;
use crate::program::notebook::{read_code, script_name, without_additions};
use crate::support::text::{decode, display_path};

/// No larger source is built.
const SEARCHED_BYTES: u64 = 32 << 20;

/// A file's text, with spaces for its comments and literals.
struct Code {
    name: String,
    text: String,
    /// For each line, whether it came with the starter.
    is_given: Vec<bool>,
}

impl Program {
    /// The problem's rules that the program breaks. `left_out` are the files that its build did not
    /// need. A program without a source, such as a command, breaks none.
    pub fn broken_rules(&self, assignment: Assignment, left_out: &[String]) -> Vec<BrokenRule> {
        let rules = &assignment.rules.on_source;
        if rules.is_empty() {
            return Vec::new();
        }
        let code = match self {
            Self::Source(source) => judged_code(source, assignment, left_out),
            Self::Solver(solver) => match &solver.start {
                Ok(Start::Source(source)) => judged_code(source, assignment, left_out),
                Ok(Start::Copy(program)) => return program.broken_rules(assignment, left_out),
                Ok(Start::Command(_)) | Err(_) => Vec::new(),
            },
            Self::Command(_) | Self::Unclear(_) | Self::Missing(_) => Vec::new(),
        };
        rules.iter().filter_map(|rule| rule.broken_by(&code)).collect()
    }
}

impl SourceRule {
    fn broken_by(&self, code: &[Code]) -> Option<BrokenRule> {
        let broken = |file: &Code, line| BrokenRule {
            message: self.message.clone(),
            penalty: self.penalty,
            file: file.name.clone(),
            line,
        };
        match self.demand {
            Demand::Forbid => {
                code.iter().find_map(|file| Some(broken(file, Some(self.first_own_line(file)?))))
            }
            Demand::Require if code.iter().any(|file| self.pattern.is_match(&file.text)) => None,
            Demand::Require => Some(broken(code.first()?, None)),
        }
    }

    /// The first line of the first match that does not lie wholly on the starter's lines.
    fn first_own_line(&self, code: &Code) -> Option<usize> {
        self.pattern.find_iter(&code.text).find_map(|found| {
            // A pattern that starts with `^\s*` also takes the blank lines before its own.
            let start = found.end() - found.as_str().trim_start().len();
            let first = code.text[..start].matches('\n').count();
            let last = first + found.as_str().trim().matches('\n').count();
            code.is_given[first..=last].contains(&false).then_some(first + 1)
        })
    }
}

fn judged_code(source: &Source, assignment: Assignment, left_out: &[String]) -> Vec<Code> {
    // A problem's own programs may be in a language that the rules were not written for.
    if source.language.project.is_none() && !assignment.rules.allows(&source.language) {
        return Vec::new();
    }
    let mut judged = judged_files(source, assignment.project);
    if let Some(whole) = &source.for_suites {
        judged.extend(judged_files(whole, assignment.for_suites));
    }
    let mut code = Vec::new();
    for JudgedFile { file, language } in judged {
        let is_left_out = left_out.iter().any(|name| file.name == *name);
        if file.is_supplied || is_left_out || assignment.rules.is_starter(&file) {
            continue;
        }
        let text = code_of(&file, language);
        let starter = assignment.rules.starter.iter();
        let starter: Vec<_> = starter
            .filter(|given| {
                !is_same_file(given, &file) && language.is_code(&script_name(&given.name))
            })
            .map(|given| code_of(given, language))
            .collect();
        let is_given = given_lines(&text, &starter.join("\n"));
        code.push(Code { name: display_path(&file.name), text, is_given });
    }
    code
}

/// A student with a handout may work in starter/ itself.
fn is_same_file(starter: &SourceFile, file: &SourceFile) -> bool {
    file.path.canonicalize().is_ok_and(|real_path| real_path == starter.path)
}

fn code_of(file: &SourceFile, language: &Language) -> String {
    let bytes = read_code(&script_name(&file.name), &file.path, SEARCHED_BYTES);
    let text = without_additions(decode(&bytes.unwrap_or_default()));
    language.code_only(&text).unwrap_or(text).replace("\r\n", "\n")
}

/// For each line of `text`, whether `starter` has it too, and no less often. Spaces do not count.
fn given_lines(text: &str, starter: &str) -> Vec<bool> {
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    let lines: Vec<_> = text.split('\n').map(squeezed).collect();
    let mut surplus: HashMap<String, isize> = HashMap::new();
    for line in &lines {
        *surplus.entry(line.clone()).or_default() += 1;
    }
    for line in starter.lines() {
        *surplus.entry(squeezed(line)).or_default() -= 1;
    }
    lines.iter().map(|line| !line.is_empty() && surplus[line] <= 0).collect()
}

struct JudgedFile<'a> {
    file: SourceFile,
    language: &'a Language,
}

/// The code that goes into `source`. A draft that lies beside a script is no part of it.
fn judged_files<'a>(source: &'a Source, project: Option<&Project>) -> Vec<JudgedFile<'a>> {
    let mut judged = Vec::new();
    let mut add = |files: Vec<SourceFile>, language| {
        judged.extend(files.into_iter().map(|file| JudgedFile { file, language }));
    };
    let Some(toolset) = &source.language.project else {
        let language = &*source.language;
        let first_own = source.files.iter().find(|file| !file.is_supplied);
        match first_own {
            Some(first) if language.is_code(&first.name) => {
                add(reached_from(std::slice::from_ref(&first.path), source, language), language);
            }
            // A `#!` script needs no extension, and an executable has no source.
            Some(first) if language.interpreted => add(vec![first.clone()], language),
            _ => {}
        }
        return judged;
    };
    // Only a suite's tests tell which of a project's files they start from.
    let suites_only = project.filter(|project| !project.has_commands());
    let expected = suites_only.map_or(&[][..], |project| &project.expected_files);
    let all = source.files.iter().chain(&source.data);
    let starts: Vec<_> =
        all.filter(|file| expected.contains(&file.name)).map(|file| file.path.clone()).collect();
    for language in &toolset.languages {
        add(reached_from(&starts, source, language), language);
    }
    judged
}

/// The source's files in `language` that lie at `starts` or are supplied, and those that they
/// use. All of its files, where that cannot be told.
fn reached_from(starts: &[PathBuf], source: &Source, language: &Language) -> Vec<SourceFile> {
    let mut rest = scan(&source.files, language);
    let is_start = |scanned: &ScannedFile| starts.contains(&scanned.file.path);
    let is_linked = language.building.separate_compilation || language.syntax.class_based;
    let can_tell = (language.interpreted || is_linked) && language.syntax.import.is_some();
    let takes_all = !can_tell || !rest.iter().any(is_start);
    let mut reached: Vec<_> = rest
        .extract_if(.., |scanned| takes_all || scanned.file.is_supplied || is_start(scanned))
        .collect();
    if is_linked {
        add_linked(&mut reached, rest, language);
    } else {
        add_imported(&mut reached, &mut rest, language);
    }
    reached.into_iter().map(|scanned| scanned.file).collect()
}
