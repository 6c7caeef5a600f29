//! Writes a problem's cases: inputs by its generator, and answers by its reference solver.
//!
//! A ledger in the case folder holds the digest of every file written here. A file that does not
//! match it is someone's own work, and is neither replaced nor removed. Nothing is written unless
//! everything can be.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::problem::Problem;
use crate::problem::discover::find_cases_if_present;
use crate::program::build::Artifact;
use crate::program::submission::Role;
use crate::program::submission::{self, Program};
use crate::run::{Runner, ToolFailure, Worker};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{temporary_folder, write_atomically, write_atomically_with};
use crate::support::text::{display_path, visible};

const LEDGER: &str = ".generated";

/// Counts of files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

/// One case to make. Paths are below the case folder.
struct Order<'a> {
    name: String,
    input: PathBuf,
    /// `None` in an interactive problem.
    answer: Option<PathBuf>,
    /// `None` keeps the input as it is.
    args: Option<&'a [String]>,
}

struct Tools {
    reference: Option<Arc<Artifact>>,
    generator: Option<Arc<Artifact>>,
    validators: Vec<Arc<Artifact>>,
}

/// With `force`, files that were not written here are replaced too.
pub fn generate(runner: &Runner, problem: &Problem, force: bool) -> Result<Summary> {
    let folder = &problem.case_folder;
    let old = Ledger::read(folder)?;
    let orders = orders(problem, &old)?;
    let stage = temporary_folder()?;
    if !orders.is_empty() {
        let tools = Tools::build(runner, problem)?;
        let made =
            runner.map(&orders, |worker, order| tools.make(worker, problem, order, stage.path()));
        for (order, outcome) in orders.iter().zip(made) {
            outcome.map_err(|failure| {
                let cause = format!(
                    "{}, case {}: {failure}",
                    visible(problem.id().as_bytes()),
                    visible(order.name.as_bytes())
                );
                let error = if matches!(failure, ToolFailure::Judge(_)) {
                    Error::judge(cause)
                } else {
                    Error::input(cause)
                };
                error.fix("correct that program or input; no file was changed")
            })?;
        }
    }

    let mut new = Ledger { folder, digests: BTreeMap::new() };
    let (mut summary, mut changed) = (Summary::default(), Vec::new());
    for name in orders
        .iter()
        .flat_map(|order| order.args.map(|_| &order.input).into_iter().chain(&order.answer))
    {
        let digest = Digest::of_file(&stage.path().join(name)).at(stage.path())?;
        match Digest::of_file(&folder.join(name)) {
            Ok(found) if found == digest => summary.unchanged += 1,
            Ok(_) if !force && !old.owns(name) => {
                return Err(Error::file(
                    folder.join(name),
                    "was not written by `ojudge gen`, or was edited since",
                )
                .fix("rename it to keep it, or replace it with --force; no file was changed"));
            }
            _ => changed.push(name),
        }
        new.digests.insert(name.clone(), digest);
    }
    for name in changed {
        let made = stage.path().join(name);
        write_atomically_with(&folder.join(name), |file| {
            io::copy(&mut File::open(&made)?, file).map(drop)
        })?;
        summary.written += 1;
    }
    for name in old.digests.keys().filter(|name| !new.digests.contains_key(*name) && old.owns(name))
    {
        // An edited answer keeps its input.
        let answer = name.with_extension("out");
        if name == &answer || !folder.join(&answer).exists() || old.owns(&answer) {
            fs::remove_file(folder.join(name)).at(folder.join(name))?;
            summary.removed += 1;
        }
    }
    if new.digests != old.digests {
        new.write()?;
    }
    Ok(summary)
}

/// The generated cases, and the inputs written by hand whose answer is missing or was written here.
fn orders<'a>(problem: &'a Problem, ledger: &Ledger) -> Result<Vec<Order<'a>>> {
    let folder = &problem.case_folder;
    let has_answers = !problem.check.is_interactive();
    let mut orders: Vec<_> = (problem.generated.iter())
        .map(|case| Order {
            name: case.name.clone(),
            input: format!("{}.in", case.name).into(),
            answer: has_answers.then(|| format!("{}.out", case.name).into()),
            args: Some(&case.args),
        })
        .collect();
    let found = find_cases_if_present(folder)?;
    if found.is_empty() && orders.is_empty() {
        return Err(Error::file(folder, "no input to answer, and no group with a `generate` list")
            .fix("add .in files, or list the generator's arguments in problem.toml"));
    }
    let below = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    for case in found.into_iter().filter(|_| has_answers) {
        let input = below(&case.input);
        let answer = case.answer.as_deref().map(below);
        let is_ordered = orders.iter().any(|order| order.name == case.name);
        if !is_ordered
            && !ledger.owns(&input)
            && answer.as_ref().is_none_or(|answer| ledger.owns(answer))
        {
            if answer.is_none()
                && !input.extension().is_some_and(|found| found.eq_ignore_ascii_case("in"))
            {
                return Err(Error::file(&case.input, "this input has no answer")
                    .fix("rename it to end in .in, and its .out will be written"));
            }
            let answer = answer.or_else(|| Some(input.with_extension("out")));
            orders.push(Order { name: case.name, input, answer, args: None });
        }
    }
    Ok(orders)
}

impl Tools {
    fn build(runner: &Runner, problem: &Problem) -> Result<Self> {
        let languages = runner.languages();
        let lacks = |file: &str, purpose: &str| {
            Error::file(&problem.folder, format!("has no {file}.* to write the {purpose}"))
                .fix(format!("add one, such as {file}.py"))
        };
        let has_answers = !problem.check.is_interactive();
        let mut programs: Vec<(&str, Program, Role)> = Vec::new();
        if has_answers {
            let reference =
                problem.reference(languages)?.ok_or_else(|| lacks("solution", "answers"))?;
            programs.push(("the reference", reference.program, problem.submission_role()));
        }
        if !problem.generated.is_empty() {
            let generator =
                problem.generator(languages)?.ok_or_else(|| lacks("generator", "inputs"))?;
            programs.push(("the generator", generator, Role::Tool));
        }
        for path in &problem.validators {
            programs.push(("the validator", submission::tool(path, languages)?, Role::Tool));
        }
        let built = runner.map(&programs, |worker, (name, program, role)| {
            worker
                .build(program, *role)
                .map_err(|failure| Error::judge(failure.of_tool(name).message))
        });
        let mut built = built.into_iter().collect::<Result<Vec<_>>>()?;
        let reference = has_answers.then(|| built.remove(0));
        let generator = (!problem.generated.is_empty()).then(|| built.remove(0));
        Ok(Self { reference, generator, validators: built })
    }

    fn make(
        &self,
        worker: &mut Worker,
        problem: &Problem,
        order: &Order,
        stage: &Path,
    ) -> Result<(), ToolFailure> {
        let save = |name: &Path, mut content: File| {
            let path = stage.join(name);
            write_atomically_with(&path, |file| io::copy(&mut content, file).map(drop))
                .map(|()| path)
        };
        let input = match (order.args, &self.generator) {
            (Some(args), Some(generator)) => save(&order.input, worker.generate(generator, args)?)?,
            _ => problem.case_folder.join(&order.input),
        };
        for (path, validator) in problem.validators.iter().zip(&self.validators) {
            worker.validate(problem, (path, validator), &order.name, &input).map_err(
                |failure| match failure {
                    ToolFailure::Failed(said) => {
                        ToolFailure::Failed(format!("the input is not valid: {said}"))
                    }
                    judge => judge,
                },
            )?;
        }
        if let Some((answer, reference)) = order.answer.as_ref().zip(self.reference.as_ref()) {
            save(answer, worker.solve(problem, reference, &order.name, &input)?)?;
        }
        Ok(())
    }
}

/// One line for each file written here: its digest, a space, and its path.
struct Ledger<'a> {
    folder: &'a Path,
    digests: BTreeMap<PathBuf, Digest>,
}

impl<'a> Ledger<'a> {
    fn read(folder: &'a Path) -> Result<Self> {
        let path = folder.join(LEDGER);
        let text = if path.exists() { fs::read_to_string(&path).at(&path)? } else { String::new() };
        // A line that cannot be read only makes its file someone else's.
        let entry = |line: &str| {
            let (digest, name) = line.split_once(' ')?;
            let digest = Digest::try_from(digest.to_owned()).ok()?;
            crate::support::files::stays_below(name).then_some((PathBuf::from(name), digest))
        };
        Ok(Self { folder, digests: text.lines().filter_map(entry).collect() })
    }

    fn owns(&self, name: &Path) -> bool {
        self.digests.get(name).is_some_and(|digest| {
            Digest::of_file(&self.folder.join(name)).is_ok_and(|found| found == *digest)
        })
    }

    fn write(&self) -> Result<()> {
        let lines =
            self.digests.iter().map(|(name, digest)| format!("{digest} {}\n", display_path(name)));
        let text = "# Written by `ojudge gen`, which replaces only the files that still match these digests.\n".to_owned() + &lines.collect::<String>();
        write_atomically(&self.folder.join(LEDGER), text.as_bytes())
    }
}
