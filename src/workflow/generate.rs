//! Writes a problem's cases: inputs by its generator, and answers by its reference solver.
//!
//! A ledger in the case folder holds the digest of every file written here. A file that does not
//! match it is someone's own work, and is neither replaced nor removed. Nothing is written unless
//! everything can be.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::problem::load::manifest::Text;
use crate::problem::workspace::ledger::{Entries, Ledger};
use crate::problem::{AnswerPaths, Case, Data, GeneratedCase, Problem, files_of};
use crate::run::{Runner, Tool, Tools, Worker};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{temporary_folder, write_atomically_with};
use crate::support::groups::distinct;
use crate::support::text::visible;

/// Counts of files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

/// One case to make.
struct CaseToWrite<'a> {
    name: String,
    input: Option<Data>,
    /// The generator's arguments, and the file for what it prints. `None` keeps the input as it is.
    generated: Option<(&'a [String], PathBuf)>,
    /// Only those that are to be written.
    answers: AnswerPaths,
}

/// With `force`, files that were not written here are replaced too.
pub fn generate(runner: &Runner, problem: &Problem, force: bool) -> Result<Summary> {
    if problem.has_numbered_tests() {
        return Err(Error::file(
            &problem.folders.cases,
            "holds numbered shell tests, which cannot change",
        )
        .fix("write their .out, .err and .rc files by hand"));
    }
    let old = Ledger::read(&problem.folders.root, &problem.folders.cases)?;
    let (cases, edited_folders) = cases_to_write(problem, &old)?;
    let stage = temporary_folder()?;
    let mut names = HashMap::new();
    if !cases.is_empty() {
        let tools = build_tools(runner, problem)?;
        let made = runner.map(&cases, |worker, it| make(worker, &tools, it, &old, stage.path()));
        for (target, made) in cases.iter().zip(made) {
            let [id, case] = [problem.id(), &target.name].map(|name| visible(name.as_bytes()));
            let made = made.map_err(|error| {
                let error = error.context(format!("{id}, case {case}"));
                error.fix("correct that program or input; no file was changed")
            })?;
            for (name, copy) in made {
                let digest = Digest::of_file(&copy).at(&copy)?;
                if names.insert(name.clone(), (digest, copy)).is_some_and(|it| it.0 != digest) {
                    let cause = format!("is shared by cases whose answers differ, such as {case}");
                    let fix = "put {case} into its path in problem.toml; no file was changed";
                    return Err(Error::file(old.path(&name), cause).fix(fix));
                }
            }
        }
    }

    let names = BTreeMap::from_iter(names);
    let (mut new, mut summary, mut changed) = (Entries::new(), Summary::default(), Vec::new());
    for (name, (digest, copy)) in &names {
        let digest = *digest;
        match Digest::of_file(&old.path(name)) {
            Ok(found) if found == digest => summary.unchanged += 1,
            Ok(_) if !force && !old.owns(name) => {
                let cause = "was not written by `ojudge gen`, or was edited since";
                let fix = "rename it to keep it, or replace it with --force; no file was changed";
                return Err(Error::file(old.path(name), cause).fix(fix));
            }
            _ => changed.push((name, copy)),
        }
        new.insert((name.clone(), digest));
    }
    let mut obsolete = distinct(old.entries.iter().map(|(name, _)| name));
    obsolete.retain(|name| {
        let is_kept = |folder: &PathBuf| old.path(name).starts_with(folder);
        // An edited answer keeps its input.
        let answer = name.with_extension("out");
        !names.contains_key(*name)
            && !edited_folders.iter().any(is_kept)
            && old.owns(name)
            && (old.owns(&answer) || !old.path(&answer).exists())
    });
    old.replace(&new, !changed.is_empty(), || {
        for (name, copy) in &changed {
            save(File::open(copy).at(copy)?, &old.path(name))?;
        }
        let mut paths = obsolete.iter().rev().map(|name| old.path(name));
        paths.try_for_each(|path| fs::remove_file(&path).at(path))
    })?;
    Ok(Summary { written: changed.len(), removed: obsolete.len(), ..summary })
}

/// The generated cases, and the others whose answers are missing or were written here. With
/// them, the folders of `output_files` that are someone's own work, and stay as they are.
fn cases_to_write<'a>(
    problem: &'a Problem,
    ledger: &Ledger,
) -> Result<(Vec<CaseToWrite<'a>>, Vec<PathBuf>)> {
    let mut edited = Vec::new();
    let (folder, tables) = (&problem.folders.cases, &problem.case_setup.tables);
    let has_answers = !problem.check.is_interactive();
    let is_inline =
        |name: &str| matches!(tables.get(name, |it| it.output.as_ref()), Some(Text::Inline(_)));
    let generated = |case: &'a GeneratedCase| {
        let file = |extension| folder.join(format!("{}.{extension}", case.name));
        let mut answers = tables.answer_paths(&case.name);
        answers.output =
            answers.output.or((has_answers && !is_inline(&case.name)).then(|| file("out")));
        let generated = Some((&case.args[..], file("in")));
        CaseToWrite { name: case.name.clone(), input: None, generated, answers }
    };
    let mut cases: Vec<_> = problem.authoring.generated.iter().map(generated).collect();
    let (found, _) = tables.find(folder)?;
    if found.is_empty() && cases.is_empty() {
        return Err(Error::file(folder, "no input to answer, and no group with a `generate` list")
            .fix("add .in files, or list the generator's arguments in problem.toml"));
    }
    let owns = |path: &Path| ledger.name(path).is_ok_and(|name| ledger.owns(&name));
    let may_write = |path: &PathBuf| !path.exists() || owns(path);
    for case in found.into_iter().filter(|_| has_answers) {
        if case.input().file().is_some_and(owns) || cases.iter().any(|it| it.name == case.name) {
            continue;
        }
        let mut answers = tables.answer_paths(&case.name);
        // A case that a table defines need not have an answer.
        let needs_none = is_inline(&case.name)
            || case.given.input.is_none() && tables.other_expectation(&case.name).is_some();
        let output = case.answer().file().map(Path::to_owned);
        let output = output.or((!needs_none).then(|| problem.answer_path(&case)));
        answers.output = output.filter(may_write);
        answers.stderr = answers.stderr.filter(may_write);
        // One file of someone's own makes the choice of files theirs too.
        let listed = answers.files.as_deref().filter(|it| it.is_dir()).map(files_of).transpose()?;
        let is_edited = listed.iter().flatten().filter_map(|it| it.1.file()).any(|it| !owns(it));
        edited.extend(answers.files.take_if(|_| is_edited));
        if answers.output.is_some() || answers.stderr.is_some() || answers.files.is_some() {
            let Case { name, given, .. } = case;
            cases.push(CaseToWrite { name, input: given.input, generated: None, answers });
        }
    }
    Ok((cases, edited))
}

fn build_tools<'a>(runner: &Runner, problem: &'a Problem) -> Result<Tools<'a>> {
    let mut wanted = vec![Tool::Validator];
    let mut need = |tool, sources: &[PathBuf], file: &str, purpose: &str| {
        wanted.insert(wanted.len() - 1, tool);
        let error =
            Error::file(&problem.folders.root, format!("has no {file}.* to write the {purpose}"));
        sources.first().map(drop).ok_or(error.fix(format!("add one, such as {file}.py")))
    };
    if !problem.check.is_interactive() {
        need(Tool::Reference, &problem.authoring.solutions, "solution", "answers")?;
    }
    if !problem.authoring.generated.is_empty() {
        need(Tool::Generator, &problem.authoring.generators, "generator", "inputs")?;
    }
    runner.build_tools(problem, &wanted)
}

/// Writes a case's files below `stage`. Gives each one's name in the ledger, and its place there.
fn make(
    worker: &mut Worker,
    tools: &Tools,
    target: &CaseToWrite,
    ledger: &Ledger,
    stage: &Path,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let (CaseToWrite { name, answers, .. }, mut made) = (target, Vec::new());
    tools.problem.require_plain_answer(name)?;
    let own = tempfile::tempdir_in(stage).at(stage)?.keep();
    let mut keep = |content: File, path: &Path| {
        let copy =
            own.join(made.len().to_string()).with_extension(path.extension().unwrap_or_default());
        made.push((ledger.name(path)?, copy.clone()));
        save(content, &copy).map(|()| Data::File(copy))
    };
    let input = match &target.generated {
        Some((args, path)) => Some(keep(worker.generate(tools, args)?, path)?),
        None => target.input.clone(),
    };
    let mut case = tools.problem.new_case(name, input)?;
    if let Some(said) = worker.validate(tools, &case)? {
        return Err(Error::tool(format!("the input is not valid: {said}")));
    }
    if tools.reference.is_some() {
        case.expected.output.take_if(|_| answers.output.is_none());
        let solution = worker.solve(tools, &case)?;
        let streams = [
            solution.output.zip(answers.output.clone()),
            solution.stderr.zip(answers.stderr.clone()),
        ];
        let files = solution.files.into_iter();
        let files =
            files.filter_map(|(name, file)| Some((file, answers.files.as_ref()?.join(name))));
        for (content, path) in streams.into_iter().flatten().chain(files) {
            keep(content, &path)?;
        }
    }
    Ok(made)
}

fn save(mut content: File, path: &Path) -> Result<()> {
    write_atomically_with(path, |file| io::copy(&mut content, file).map(drop))
}
