//! Generates the cases of a package that comes without them: once, into the cache, and only if
//! every file has the digest that the package states.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest as _, Sha256};

use crate::model::{ProblemLimits, Verdict};
use crate::problem::parts::generation::{Generation, PlannedCase, PlannedFile};
use crate::problem::{Case, Data, Problem, ReadAs};
use crate::program::cache::Draft;
use crate::program::submission::{self, Role};
use crate::run::tools::generator;
use crate::run::tools::reference::solve;
use crate::run::{Event, Observer, Runner, Tool, Tools, Worker};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::text::{display_path, visible};
use crate::support::units::ByteSize;

/// The reference's limits, whatever the limits of the programs that are to be judged.
const LIMITS: ProblemLimits =
    ProblemLimits { time: Duration::from_secs(60), memory: ByteSize::mib(2048), output: None };

/// Generates what each problem lacks. Gives an outcome for each.
pub fn generate(runner: &Runner, problems: &[Problem], observe: Observer) -> Vec<Result<()>> {
    // Looking an entry up reads all its files, so the problems are looked up side by side.
    let are_cached = runner.map(problems, |_, problem| is_cached(runner, problem));
    let mut outcomes = Vec::new();
    for (problem, is_cached) in problems.iter().zip(are_cached) {
        let outcome = match &problem.origin.generation {
            Some(generation) if !is_cached => generate_cases(runner, problem, generation, observe),
            _ => Ok(()),
        };
        outcomes.push(outcome.map_err(|error| {
            if runner.is_interrupted() {
                Error::judge("interrupted while the cases were generated")
            } else {
                error.context(display_path(&problem.folders.root))
            }
        }));
    }
    outcomes
}

fn is_cached(runner: &Runner, problem: &Problem) -> bool {
    let Some(generation) = &problem.origin.generation else { return false };
    runner.cache().find(Generation::CACHE_KIND, generation.key).is_some()
}

fn generate_cases(
    runner: &Runner,
    problem: &Problem,
    generation: &Generation,
    observe: Observer,
) -> Result<()> {
    let problem = &Problem { limits: LIMITS, ..problem.clone() };
    let programs = Programs::build(runner, problem, generation, observe)?;
    let draft = runner.cache().draft(Generation::CACHE_KIND)?;
    observe(Event::Generating(generation.cases.len()));
    let outcomes = runner.map_until(
        generation.cases.iter(),
        |worker, case| {
            let outcome = make_case(worker, case, &programs, &draft);
            observe(Event::Judged(Verdict::Accepted));
            let name = visible(case.name.as_bytes());
            outcome.map_err(|error| error.context(format!("case {name}")))
        },
        Result::is_err,
    );
    outcomes.into_iter().collect::<Result<()>>()?;
    draft.finish(generation.key)?;
    Ok(())
}

/// The programs that make a package's cases.
struct Programs<'a> {
    /// By the path of the generator's source.
    generators: HashMap<&'a Path, Tools<'a>>,
    reference: Tools<'a>,
}

impl<'a> Programs<'a> {
    fn build(
        runner: &Runner,
        problem: &'a Problem,
        generation: &'a Generation,
        observe: Observer,
    ) -> Result<Self> {
        let generated = generation.cases.iter().filter(|case| case.args.is_some());
        let sources = distinct(generated.map(|case| case.source.as_path()));
        let reference = problem.reference(runner.languages())?;
        let mut programs = Vec::new();
        for source in &sources {
            programs.push((submission::tool(source, runner.languages())?, Role::Tool));
        }
        // The reference comes last, and is built here only to be built beside the generators.
        if let Some(reference) = reference {
            programs.push((reference.program, problem.submission_role()));
        }

        observe(Event::Building(programs.len()));
        runner.builder.expect(programs.iter().map(|(program, _)| program));
        let builds = runner.map(&programs, |_, (program, role)| {
            let build = runner.build(program, *role);
            observe(Event::Built);
            build
        });

        let reference = runner.build_tools(problem, &[Tool::Reference])?;
        let mut generators = HashMap::new();
        for (source, build) in sources.into_iter().zip(builds) {
            let name = format!("the generator {}", name_of(source));
            let mut tools = runner.build_tools(problem, &[])?;
            tools.generator =
                Some(build.map_err(|failure| Error::judge(failure.of_tool(&name).cause))?);
            generators.insert(source, tools);
        }
        Ok(Self { generators, reference })
    }
}

fn make_case(
    worker: &mut Worker,
    case: &PlannedCase,
    programs: &Programs,
    draft: &Draft,
) -> Result<()> {
    let [input, answer] = &case.files;
    let generator = programs.generators.get(case.source.as_path());
    if let (Some(generator), Some(args)) = (generator, &case.args) {
        save(
            input,
            &mut generator::generate(worker, generator, args).map_err(Error::judge)?,
            draft,
        )?;
    } else {
        // A stored input is read as text, since Git may have checked it out with CRLF.
        let stored = Data::File(case.source.clone());
        save(input, &mut stored.open(ReadAs::Text).at(&case.source)?, draft)?;
    }
    let input = Data::File(draft.folder().join(&input.name));
    let unanswered = Case::new(case.name.clone(), Some(input), Some(Data::NOTHING));
    let solution = solve(worker, &programs.reference, &unanswered).map_err(Error::judge)?;
    save(answer, &mut solution.output.expect("the case expects an output"), draft)
}

/// Adds a file to the draft, and fails unless it has the digest that the package states.
fn save(file: &PlannedFile, content: &mut dyn Read, draft: &Draft) -> Result<()> {
    draft.add(file.name.as_ref(), content)?;
    let path = draft.folder().join(&file.name);
    if sha256(&path).at(&path)?.eq_ignore_ascii_case(&file.sha256) {
        return Ok(());
    }
    let name = visible(file.name.as_bytes());
    Err(Error::judge(format!(
        "the generated {name} does not match hash.json, so nothing is judged"
    ))
    .fix(
        "undo any edit of the problem's programs, or write hash.json anew with `generate.py \
             --dev`; if there is none, check the flags under [languages.cpp]",
    ))
}

fn sha256(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut block = vec![0; 1 << 16];
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hasher.update(&block[..count]),
        }
    }
}
