//! `.github/classroom/autograding.json`, of GitHub Classroom: shell commands that run in the
//! student's repository.
//!
//! The tests share one folder, so a test may use what an earlier one has built or written.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde::Deserialize;

use super::autograding_scripts::{Author, Use, author_of};
use super::config::{LARGEST_CONFIG, OtherKeys, Scalar, quoted, read_text};
use super::draft::{Draft, FULL_POINTS};
use super::js_pattern;
use crate::model::{CompareMode, Comparison, Scoring};
use crate::problem::case::command::{INPUT, PROGRAM, case_commands};
use crate::problem::{Case, CaseSettings, Data, ExitCodes};
use crate::program::submission::{
    Project, SourceFile, files_below, is_runner_setting, passive_below, step_files,
};
use crate::support::command::{Command, Shell};
use crate::support::error::{Error, Result};
use crate::support::files::stem_of;
use crate::support::text::pattern::{LetterCase, compile_for_whole_text};
use crate::support::text::{display_path, first_few, short_message};
use crate::support::units::ByteSize;

const FILE: &str = ".github/classroom/autograding.json";
/// The memory limit is high, since a test may run a compiler.
const MEMORY: ByteSize = ByteSize::mib(2048);
const MOST_MINUTES: f64 = 360.0;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

static INSTALLS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(sudo\s.*)?\b(apt|apt-get|dnf|yum|brew|pip[\d.]*|python[\d.]* -m pip|pipx|conda|npm|yarn",
        r"|pnpm|gem|bundle|cargo|go|dotnet)\s+(-\S+\s+)*(install|update|upgrade|ci|i|get|restore)(\s|$)"
    ))
});
static STEPS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^;&\n]+"));
/// `true` stands for a step that was left out.
static COMPILES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(true|make|cc|gcc|g\+\+|c\+\+|clang|clang\+\+|javac|rustc|go build)(\s|$)")
});
static TEST_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^([Tt]ests?([_.-].*|[A-Z\d].*)?|conftest|.*[_.-]tests?|.*[a-z]Tests?)$")
});

#[derive(Deserialize)]
struct Config {
    tests: Vec<Test>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
struct Test {
    name: Option<Scalar>,
    setup: Option<String>,
    run: String,
    input: Option<Scalar>,
    output: Option<Scalar>,
    comparison: Option<String>,
    /// In minutes.
    timeout: Option<Scalar>,
    points: Option<Scalar>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Test {
    fn use_of_command(&self) -> Use<'_> {
        Use {
            command: &self.run,
            gives_input: !text(&self.input).is_empty(),
            expects_output: !text(&self.output).trim().is_empty(),
        }
    }
}

pub fn is_package(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

/// The repository, if `path` is its autograding.json.
pub fn top_of(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok().filter(|real| real.ends_with(FILE))?;
    real.ancestors().nth(3).map(Path::to_owned)
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let path = draft.named(&draft.root(), FILE)?;
    let config: Config =
        serde_json::from_str(&read_text(&path, LARGEST_CONFIG)?).map_err(|cause| {
            Error::file(&path, short_message(cause.to_string().as_bytes()))
                .fix("correct that place; the file holds `tests`, and each has a `run`")
        })?;
    draft.warn_of_keys(&path, &config.other, "");
    let setups: Vec<_> =
        config.tests.iter().map(|test| offline_setup(draft, &path, test)).collect();
    let build = common_build(&setups);
    let group = draft.add_group("tests", 0.0, Scoring::Each);
    draft.group(group).name.clear();

    let mut case_points = Vec::new();
    for ((test, setup), number) in config.tests.iter().zip(&setups).zip(1_usize..) {
        draft.warn_of_keys(&path, &test.other, "");
        let named = NamedTest::new(test, number, &path);
        let script = named.script(if build.is_some() { "" } else { setup })?;
        let (case, settings) = named.case(&script)?;
        let name = draft.add_case(case, settings);
        case_points.push((name, named.number("points", &test.points, 1e12)?));
    }
    if case_points.iter().any(|&(_, points)| points > 0.0) {
        for (name, points) in case_points {
            draft.add_case_points(group, name, points);
        }
    } else {
        draft.group(group).points = FULL_POINTS;
    }
    supply_tests(draft, &path, &config.tests)?;

    let problem = &mut draft.problem;
    problem.limits.time = Duration::from_secs(60);
    problem.limits.memory = MEMORY;
    problem.submission.online_judge = false;
    problem.submission.project = Some(Project {
        build: build.map(Command::parse),
        case_commands: case_commands(problem.cases.iter().flat_map(|case| &case.given.command)),
        shared_folder: true,
        ..Project::default()
    });
    Ok(())
}

/// A test, with what an error about it must name.
struct NamedTest<'a> {
    test: &'a Test,
    name: String,
    config: &'a Path,
}

impl<'a> NamedTest<'a> {
    fn new(test: &'a Test, number: usize, config: &'a Path) -> Self {
        let name = text(&test.name).trim().replace('/', "-");
        let name = if name.is_empty() { number.to_string() } else { name };
        Self { test, name, config }
    }

    fn error(&self, cause: &str) -> Error {
        Error::file(self.config, format!("the test {}: {cause}", quoted(&self.name)))
    }

    /// Only `run` reads the input, and only what it prints is the program's output.
    fn script(&self, setup: &str) -> Result<String> {
        let run = self.test.run.trim();
        if run.is_empty() || setup.contains('\0') || run.contains('\0') {
            return Err(self.error("`run` is no command").fix("write one, or remove the test"));
        }
        let run = run.replace("\r\n", "\n");
        if setup.is_empty() {
            return Ok(run);
        }
        Ok(format!("{} </dev/null >&2 || exit\n{run}", in_subshell(setup)))
    }

    fn case(&self, script: &str) -> Result<(Case, CaseSettings)> {
        let (answer, comparison) = answer(self.test)
            .map_err(|cause| {
                self.error(&cause)
                    .fix("correct `output` or `comparison`; a pattern cannot look around, or back")
            })?
            .unzip();
        let command = Command::in_shell(Shell::Sh, script);
        if command.holds(PROGRAM) || command.holds(INPUT) {
            return Err(self
                .error("ojudge would take {program} or {input} for its own placeholder")
                .fix("move the command into a script under tests/"));
        }
        let input = text(&self.test.input);
        let input = if input.is_empty() { None } else { Some(Data::Bytes(input.into())) };
        let mut case = Case { public: true, ..Case::new(self.name.clone(), input, answer) };
        case.given.command = Some(command);
        if case.expected.output.is_none() {
            case.expected.exit_code = Some(ExitCodes::OneOf(vec![0]));
        }
        let mut settings = CaseSettings { comparison, ..CaseSettings::default() };
        let minutes = self.number("timeout", &self.test.timeout, MOST_MINUTES)?;
        if minutes > 0.0 {
            settings.time_limit = Some(Duration::from_millis((minutes * 60_000.0).ceil() as u64));
        }
        Ok((case, settings))
    }

    /// 0 if the key is absent or empty.
    fn number(&self, key: &str, value: &Option<Scalar>, most: f64) -> Result<f64> {
        let text = text(value);
        if text.is_empty() {
            return Ok(0.0);
        }
        match text.parse() {
            Ok(number) if (0.0..=most).contains(&number) => Ok(number),
            _ => Err(self
                .error(&format!("`{key}` is out of range"))
                .fix(format!("write a number from 0 to {most}"))),
        }
    }
}

fn text(value: &Option<Scalar>) -> String {
    value.as_ref().map(|text| text.0.replace("\r\n", "\n")).unwrap_or_default()
}

/// The test's `setup` without the commands that install packages, each of which gets a warning.
fn offline_setup(draft: &mut Draft, path: &Path, test: &Test) -> String {
    let setup = test.setup.as_deref().unwrap_or_default().trim().replace("\r\n", "\n");
    let mut has_other_steps = false;
    let offline = STEPS.replace_all(&setup, |found: &regex::Captures| {
        let step = found[0].trim();
        if !INSTALLS.is_match(step) {
            has_other_steps |= !step.is_empty();
            return found[0].to_owned();
        }
        let fix = "install what the tests need on this machine";
        let step = quoted(step);
        draft.warn(path, format!("the setup {step} is left out, as tests run offline; {fix}"));
        " true ".to_owned()
    });
    if has_other_steps { offline.trim().to_owned() } else { String::new() }
}

/// The setup that all tests have, if it only compiles. As a build it gives `CE` and warnings. Any
/// other may reset files for each test, or write down its folder's path, as CMake does.
fn common_build(setups: &[String]) -> Option<&str> {
    let first = setups.first().filter(|first| !first.is_empty())?;
    let is_common = setups.iter().all(|setup| setup == first);
    let mut steps = STEPS.find_iter(first).map(|step| step.as_str().trim());
    let only_compiles = steps.all(|step| step.is_empty() || COMPILES.is_match(step));
    (is_common && only_compiles).then_some(first.as_str())
}

fn in_subshell(step: &str) -> String {
    // A comment would swallow the closing parenthesis.
    if step.contains('#') { format!("({step}\n)") } else { format!("({step})") }
}

/// `None` where any output would do. Classroom trims the output, and an answer that is no pattern.
fn answer(test: &Test) -> Result<Option<(Data, Comparison)>, String> {
    let output = text(&test.output);
    let has_input = !text(&test.input).is_empty();
    let by = |mode| Comparison { mode, trim: true, ..Comparison::default() };
    let (answer, how) = match test.comparison.as_deref().unwrap_or_default() {
        "exact" if has_input || !output.is_empty() => (output, by(CompareMode::Exact)),
        "regex" if !output.is_empty() => {
            let pattern = js_pattern::translate(&output)?;
            compile_for_whole_text(&pattern, LetterCase::Matters).map_err(|error| error.cause)?;
            (pattern + "\n", by(CompareMode::Regex))
        }
        "included" | "" if !output.trim().is_empty() => (output, by(CompareMode::Substring)),
        "exact" | "regex" | "included" | "" => return Ok(None),
        other => return Err(format!("{} is not included, exact or regex", quoted(other))),
    };
    Ok(Some((Data::Bytes(answer.into_bytes()), how)))
}

/// The teacher's tests go in place of the student's copies, which could have been edited.
fn supply_tests(draft: &mut Draft, path: &Path, all: &[Test]) -> Result<()> {
    let is_test = |file: &SourceFile| {
        file.name.iter().any(|part| TEST_NAME.is_match(&stem_of(part.as_ref())))
    };
    let repository = files_below(&draft.root(), &[])?;
    let uses: Vec<_> = all.iter().map(Test::use_of_command).collect();
    let author = |file: &SourceFile| author_of(file, &uses, &repository);
    let is_check = |file: &SourceFile| author(file) == Some(Author::Teacher);
    let (mut tests, mut others): (Vec<_>, Vec<_>) =
        repository.iter().cloned().partition(|file| is_test(file) || is_check(file));
    let mut passive = passive_below(&draft.root())?;
    let has_hidden_check = passive.iter().any(is_check);
    if !tests.is_empty() || has_hidden_check {
        let steps = files_that_start_tests(all);
        let decides_tests = |file: &mut SourceFile| {
            is_runner_setting(file) || steps.iter().any(|name| file.name == *name)
        };
        tests.extend(others.extract_if(.., decides_tests));
        passive.retain(|file| is_test(file) || is_check(file) || is_runner_setting(file));
        draft.problem.submission.supplied.passive = passive;
    }
    others.retain(|file| author(file) == Some(Author::Unknown));
    if !others.is_empty() {
        let names = first_few(others.iter().map(|file| display_path(&file.name)));
        let fix = "to use yours, `ojudge import` it, and put them into supplied/";
        draft.warn(path, format!("the tests run each student's own copy of: {names}; {fix}"));
    }
    if !tests.is_empty() {
        let names = first_few(tests.iter().map(|file| display_path(&file.name)));
        let fix = "to choose other files, `ojudge import` it, and edit supplied/";
        draft.warn(
            path,
            format!("taken as the tests, in place of students' copies: {names}; {fix}"),
        );
    }
    draft.problem.submission.supplied.default = tests;
    Ok(())
}

/// The files from which commands such as `make test` and `npm test` take their steps.
fn files_that_start_tests(all: &[Test]) -> Vec<String> {
    let calls = all.iter().flat_map(|test| Command::in_shell(Shell::Sh, &test.run).calls());
    let starts_tests = |call: &Vec<String>| {
        const STARTS: [&str; 4] = ["test", "check", "ctest", "nextest"];
        call.iter().any(|word| STARTS.iter().any(|start| word.starts_with(start)))
    };
    calls.filter(starts_tests).flat_map(|call| step_files(&call)).collect()
}
