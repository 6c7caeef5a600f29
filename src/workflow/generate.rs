//! Writes a problem's cases: inputs by its generator, and answers by its reference solver.
//!
//! A ledger in the case folder holds the digest of every file written here. A file that does not
//! match it is someone's own work, and is neither replaced nor removed. Nothing is written unless
//! everything can be.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::problem::discover::find_cases_if_present;
use crate::problem::ledger::{Entries, Ledger};
use crate::problem::{Data, Problem};
use crate::run::{Runner, Tool, Tools, Worker};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{temporary_folder, write_atomically_with};
use crate::support::text::visible;

/// Counts of files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

/// One case to make. Paths are below the case folder.
struct CaseToWrite<'a> {
    name: String,
    input: PathBuf,
    /// `None` in an interactive problem.
    answer: Option<PathBuf>,
    /// `None` keeps the input as it is.
    args: Option<&'a [String]>,
}

/// With `force`, files that were not written here are replaced too.
pub fn generate(runner: &Runner, problem: &Problem, force: bool) -> Result<Summary> {
    let folder = &problem.case_folder;
    let old = Ledger::read(folder)?;
    let cases = cases_to_write(problem, &old)?;
    let stage = temporary_folder()?;
    if !cases.is_empty() {
        let tools = build_tools(runner, problem)?;
        let made = runner.map(&cases, |worker, target| make(worker, &tools, target, stage.path()));
        for (target, made) in cases.iter().zip(made) {
            let [id, case] = [problem.id(), &target.name].map(|name| visible(name.as_bytes()));
            made.map_err(|error| {
                let error = error.context(format!("{id}, case {case}"));
                error.fix("correct that program or input; no file was changed")
            })?;
        }
    }

    let (mut new, mut summary, mut changed) = (Entries::new(), Summary::default(), Vec::new());
    let inputs = cases.iter().filter(|target| target.args.is_some()).map(|target| &target.input);
    for name in inputs.chain(cases.iter().flat_map(|target| &target.answer)) {
        let digest = Digest::of_file(&stage.path().join(name)).at(stage.path())?;
        match Digest::of_file(&folder.join(name)) {
            Ok(found) if found == digest => summary.unchanged += 1,
            Ok(_) if !force && !old.owns(name) => {
                let cause = "was not written by `ojudge gen`, or was edited since";
                let fix = "rename it to keep it, or replace it with --force; no file was changed";
                return Err(Error::file(folder.join(name), cause).fix(fix));
            }
            _ => changed.push(name),
        }
        new.insert((name.clone(), digest));
    }
    let kept: BTreeSet<_> = new.iter().map(|(name, _)| name).collect();
    let mut obsolete: BTreeSet<_> = old.entries.iter().map(|(name, _)| name).collect();
    obsolete.retain(|name| {
        // An edited answer keeps its input.
        let answer = name.with_extension("out");
        !kept.contains(name)
            && old.owns(name)
            && (old.owns(&answer) || !folder.join(answer).exists())
    });
    // An answer is written after its input and removed before it, so that none is ever left alone.
    old.replace(&new, !changed.is_empty(), || {
        for name in &changed {
            let made = stage.path().join(name);
            save(File::open(&made).at(&made)?, folder.join(name))?;
        }
        let mut paths = obsolete.iter().rev().map(|name| folder.join(name));
        paths.try_for_each(|path| fs::remove_file(&path).at(path))
    })?;
    Ok(Summary { written: changed.len(), removed: obsolete.len(), ..summary })
}

/// The generated cases, and the inputs written by hand whose answer is missing or was written here.
fn cases_to_write<'a>(problem: &'a Problem, ledger: &Ledger) -> Result<Vec<CaseToWrite<'a>>> {
    let folder = &problem.case_folder;
    let has_answers = !problem.check.is_interactive();
    let mut cases: Vec<_> = (problem.generated.iter())
        .map(|case| CaseToWrite {
            name: case.name.clone(),
            input: format!("{}.in", case.name).into(),
            answer: has_answers.then(|| format!("{}.out", case.name).into()),
            args: Some(&case.args),
        })
        .collect();
    let found = find_cases_if_present(folder)?;
    if found.is_empty() && cases.is_empty() {
        return Err(Error::file(folder, "no input to answer, and no group with a `generate` list")
            .fix("add .in files, or list the generator's arguments in problem.toml"));
    }
    let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    for case in found.into_iter().filter(|_| has_answers) {
        let input = below(&case.input);
        let answer = case.answer.as_deref().map(below);
        let is_generated = ledger.owns(&input) || cases.iter().any(|it| it.name == case.name);
        if !is_generated && answer.as_ref().is_none_or(|answer| ledger.owns(answer)) {
            let ends_in_in = input.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
            if answer.is_none() && !ends_in_in {
                return Err(Error::file(&case.input, "this input has no answer")
                    .fix("rename it to end in .in, and its .out will be written"));
            }
            let answer = answer.or_else(|| Some(input.with_extension("out")));
            cases.push(CaseToWrite { name: case.name, input, answer, args: None });
        }
    }
    Ok(cases)
}

fn build_tools<'a>(runner: &Runner, problem: &'a Problem) -> Result<Tools<'a>> {
    let mut wanted = vec![Tool::Validator];
    let mut need = |tool, sources: &[PathBuf], file: &str, purpose: &str| {
        wanted.insert(wanted.len() - 1, tool);
        let error = Error::file(&problem.folder, format!("has no {file}.* to write the {purpose}"));
        sources.first().map(drop).ok_or(error.fix(format!("add one, such as {file}.py")))
    };
    if !problem.check.is_interactive() {
        need(Tool::Reference, &problem.solutions, "solution", "answers")?;
    }
    if !problem.generated.is_empty() {
        need(Tool::Generator, &problem.generators, "generator", "inputs")?;
    }
    runner.build_tools(problem, &wanted)
}

/// Writes a case's files below `stage`.
fn make(worker: &mut Worker, tools: &Tools, target: &CaseToWrite, stage: &Path) -> Result<()> {
    tools.problem.require_plain_answer(&target.name)?;
    let input = match target.args {
        Some(args) => save(worker.generate(tools, args)?, stage.join(&target.input))?,
        None => tools.problem.case_folder.join(&target.input),
    };
    let case = tools.problem.new_case(&target.name, Data::File(input), Vec::new());
    if let Some(said) = worker.validate(tools, &case)? {
        return Err(Error::tool(format!("the input is not valid: {said}")));
    }
    target
        .answer
        .iter()
        .try_for_each(|answer| save(worker.solve(tools, &case)?, stage.join(answer)).map(drop))
}

fn save(mut content: File, path: PathBuf) -> Result<PathBuf> {
    write_atomically_with(&path, |file| io::copy(&mut content, file).map(drop)).map(|()| path)
}
