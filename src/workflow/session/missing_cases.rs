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
use crate::problem::{Case, Data, Problem};
use crate::program::cache::Draft;
use crate::program::submission::{self, Role};
use crate::run::{Event, Observer, Runner, Tool, Tools, Worker};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::name_of;
use crate::support::groups::distinct;
use crate::support::text::{display_path, visible};
use crate::support::units::ByteSize;

/// The reference's, whatever the limits of the programs that are to be judged.
const LIMITS: ProblemLimits =
    ProblemLimits { time: Duration::from_secs(60), memory: ByteSize::mib(2048), output: None };

/// For each problem, whether its cases are all there now.
pub fn generate(runner: &Runner, problems: &[Problem], observe: Observer) -> Vec<Result<()>> {
    let missing = runner.map(problems, |_, problem| {
        let is_made =
            |it: &Generation| runner.cache().find(Generation::CACHE_KIND, it.key).is_some();
        problem.origin.generation.as_ref().is_some_and(|it| !is_made(it))
    });
    let one = |(problem, is_missing): (&Problem, bool)| {
        let Some(generation) = problem.origin.generation.as_ref().filter(|_| is_missing) else {
            return Ok(());
        };
        let made = generate_one(runner, problem, generation, observe);
        made.map_err(|error| match runner.is_interrupted() {
            true => Error::judge("interrupted while the cases were generated"),
            false => error.context(display_path(&problem.folders.root)),
        })
    };
    problems.iter().zip(missing).map(one).collect::<Vec<_>>()
}

fn generate_one(
    runner: &Runner,
    problem: &Problem,
    generation: &Generation,
    observe: Observer,
) -> Result<()> {
    let problem = &Problem { limits: LIMITS, ..problem.clone() };
    let generated = generation.cases.iter().filter(|case| case.args.is_some());
    let paths = distinct(generated.map(|case| &*case.source));
    let programs =
        paths.iter().map(|path| Ok((submission::tool(path, runner.languages())?, Role::Tool)));
    let reference = problem.reference(runner.languages())?;
    let reference = reference.map(|it| Ok((it.program, problem.submission_role())));
    let programs = programs.chain(reference).collect::<Result<Vec<_>>>()?;
    observe(Event::Building(programs.len()));
    runner.builder.expect(programs.iter().map(|(program, _)| program));
    let built = runner.map(&programs, |_, (program, role)| {
        let built = runner.build(program, *role);
        observe(Event::Built);
        built
    });
    let solver = runner.build_tools(problem, &[Tool::Reference])?;
    let mut generators = HashMap::new();
    for (path, built) in paths.into_iter().zip(built) {
        let name = format!("the generator {}", name_of(path));
        let mut tools = runner.build_tools(problem, &[])?;
        tools.generator = Some(built.map_err(|it| Error::judge(it.of_tool(&name).message))?);
        generators.insert(path, tools);
    }

    let draft = runner.cache().draft(Generation::CACHE_KIND)?;
    observe(Event::Generating(generation.cases.len()));
    let make = |worker: &mut Worker, case: &PlannedCase| {
        let made = make_case(worker, case, generators.get(&*case.source), &solver, &draft);
        observe(Event::Judged(Verdict::Accepted));
        made.map_err(|error| error.context(format!("case {}", visible(case.name.as_bytes()))))
    };
    let made = runner.map_until(generation.cases.iter(), make, Result::is_err);
    made.into_iter().collect::<Result<()>>()?;
    draft.finish(generation.key).map(drop)
}

fn make_case(
    worker: &mut Worker,
    case: &PlannedCase,
    generator: Option<&Tools>,
    solver: &Tools,
    draft: &Draft,
) -> Result<()> {
    let [input, answer] = &case.files;
    let on_judges_side = |error: Error| Error::judge(error);
    match generator.zip(case.args.as_ref()) {
        Some((tools, args)) => {
            save(input, &mut worker.generate(tools, args).map_err(on_judges_side)?, draft)
        }
        // Git may have checked it out with CRLF.
        None => {
            save(input, &mut Data::File(case.source.clone()).open(false).at(&case.source)?, draft)
        }
    }?;
    let input = Data::File(draft.folder().join(&input.name));
    let unanswered = Case::new(case.name.clone(), Some(input), Some(Data::NOTHING));
    let solution = worker.solve(solver, &unanswered).map_err(on_judges_side)?;
    save(answer, &mut solution.output.expect("the case expects an output"), draft)
}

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
    let (mut file, mut hasher, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hasher.update(&block[..count]),
        }
    }
}
