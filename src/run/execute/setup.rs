//! Sets a case up for one run: the files in the working folder, the command, and the input's path.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::worker::sandbox_failed;
use crate::model::Limits;
use crate::problem::case::command::{
    INPUT, before_input, filled, line_with_input, takes_input, with_input,
};
use crate::problem::{Case, Problem};
use crate::program::build::Artifact;
use crate::run::Worker;
use crate::sandbox::Job;
use crate::support::command::Command;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::temporary_folder;
use crate::support::text::{shell_words, visible};

/// Tools tell a packed file's format by the extension before these.
const PACKED: [&str; 6] = ["gz", "bz2", "xz", "lzma", "zst", "7z"];

/// Leaves the placeholder as it is, where a case has no input file.
const UNFILLED_INPUT: &str = "{input}";

pub struct Setup<'a> {
    /// Without its streams.
    pub job: Job<'a>,
    /// Holds the input of a command that runs in the user's own folder.
    pub input_folder: Option<TempDir>,
}

impl Worker<'_> {
    /// The case's own files win over the program's data files.
    pub fn set_up<'a>(
        &mut self,
        problem: &Problem,
        program: &Arc<Artifact>,
        case: &Case,
        limits: Limits,
    ) -> Result<Setup<'a>> {
        let (is_exact, is_repeating) = (problem.keeps_bytes(), self.is_repeating);
        let input_name = input_name(problem, program, case);
        let mut names: Vec<_> = case.file_names().chain(input_name.as_deref()).collect();
        let mut job = program.case_job(limits, &names, is_repeating);
        // A student's old output must not stand in for a new one, but a supplied file may be changed.
        names.retain(|&name| {
            let is_expected = case.expected.files.iter().any(|(own, _)| own == name);
            !is_expected
                || problem.submission.supplied.all().all(|file| file.name != Path::new(name))
        });
        let work_dir = self.work_dir(program).map_err(sandbox_failed)?;
        program.put_data(work_dir, &names).map_err(sandbox_failed)?;
        let mut files: Vec<_> = case.given.files.iter().map(|(name, data)| (name, data)).collect();
        let (mut input_path, mut input_folder) = (input_name.clone().unwrap_or_default(), None);
        match &input_name {
            // Always a copy: from the case's own file, a path would lead to its answer.
            Some(name) if job.cwd.is_some() => {
                let path = input_folder.insert(temporary_folder()?).path().join(name);
                let mut content = case.input().open(is_exact).at(case.input().place())?;
                File::create(&path).and_then(|mut it| io::copy(&mut content, &mut it)).at(&path)?;
                input_path = path.to_string_lossy().into_owned();
            }
            Some(name) => files.push((name, case.input())),
            None => {}
        }
        for (name, data) in files {
            let mut content = data.open(is_exact).at(data.place())?;
            work_dir.put(Path::new(name), &mut content).map_err(sandbox_failed)?;
        }
        let input_path = input_name.is_some().then_some(&*input_path);
        job.command = command(case, job.command, input_path)?;
        Ok(Setup { job, input_folder })
    }
}

/// The file that holds the input, if that does not come on standard input. Its name tells nothing
/// of the case but its format.
pub fn input_name(problem: &Problem, program: &Artifact, case: &Case) -> Option<String> {
    let takes_path = takes_input(program.words())
        || case.given.args.iter().any(|word| before_input(word).is_some())
        || case.given.command.as_ref().is_some_and(|command| command.holds(INPUT));
    if case.given.input_file.is_some() || !takes_path || problem.check.is_interactive() {
        return case.given.input_file.clone();
    }
    let extension = |path: &Path| Some(path.extension()?.to_str()?.to_owned());
    let own = case.input().file().unwrap_or("".as_ref());
    let extension = match (extension(&own.with_extension("")), extension(own)) {
        (Some(format), Some(packing)) if PACKED.contains(&&*packing) => format + "." + &packing,
        (_, extension) => extension.unwrap_or("txt".to_owned()),
    };
    let mut names = (0..).map(|more| format!("input{}.{extension}", "_".repeat(more)));
    names.find(|name| case.file_names().all(|it| it != name) && !program.has_data(name.as_ref()))
}

/// All that is run, from the words that start the program.
fn command(case: &Case, program: Vec<OsString>, input: Option<&str>) -> Result<Vec<OsString>> {
    let input = input.unwrap_or(UNFILLED_INPUT);
    if let Some(own) = &case.given.command {
        let words = own_command(own, case, &program, input)?.lower();
        return Ok(words.into_iter().map(OsString::from).collect());
    }
    Ok([with_input(&program, input), arguments(case, input)].concat())
}

fn arguments(case: &Case, input: &str) -> Vec<OsString> {
    let args: Vec<_> = case.given.args.iter().map(OsString::from).collect();
    with_input(&args, input)
}

/// The case's own `command`, filled in.
fn own_command(own: &Command, case: &Case, program: &[OsString], input: &str) -> Result<Command> {
    let program = as_text(with_input(program, input))?;
    Ok(filled(own, &program, &as_text(arguments(case, input))?, input))
}

fn as_text(words: Vec<OsString>) -> Result<Vec<String>> {
    let not_text = |word: OsString| {
        let word = visible(&word.into_vec());
        Error::judge(format!("{word} is not UTF-8, so it cannot stand in a case's command"))
    };
    words.into_iter().map(|word| word.into_string().map_err(not_text)).collect()
}

/// What was run, as its author would type it, unless the case is a plain one.
pub fn typed_command(problem: &Problem, program: &Artifact, case: &Case) -> Option<String> {
    let given = &case.given;
    let input = input_name(problem, program, case);
    let is_plain = given.args.is_empty() && given.command.is_none() && given.files.is_empty();
    if is_plain && case.expected.exit_code.is_none() && input == given.input_file {
        return None;
    }
    let input = input.as_deref().unwrap_or(UNFILLED_INPUT);
    let start = program.as_typed();
    if let Some(own) = &given.command
        && let Some(line) = own_command(own, case, &start, input).ok()?.line()
    {
        return Some(visible_shell_line(line));
    }

    let words = command(case, start.clone(), Some(input)).ok()?;
    let joined = |words: &[OsString]| shell_words(words.iter().map(|word| word.to_string_lossy()));
    if let Some(line) = project_line(problem, program)
        && let Some(args) = words.strip_prefix(with_input(&start, input).as_slice())
    {
        let line = line_with_input(line, input);
        return Some(visible_shell_line(&format!("{line} {}", joined(args))));
    }
    Some(joined(&words))
}

/// The project's `run`, if that starts the program and needs a shell.
fn project_line<'a>(problem: &'a Problem, program: &Artifact) -> Option<&'a str> {
    let run = problem.submission.project.as_ref()?.run.as_ref()?;
    if program.language.project.is_some() { run.line() } else { None }
}

fn visible_shell_line(line: &str) -> String {
    let lines: Vec<_> = line.trim().lines().map(|line| visible(line.trim().as_bytes())).collect();
    lines.join("\n")
}
