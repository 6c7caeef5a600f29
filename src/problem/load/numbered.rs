//! Numbered shell tests, as the OSTEP projects have them: `tests/N.run` is a command, and `N.out`,
//! `N.err` and `N.rc` are what it must give.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::problem::case::command;
use crate::problem::{Case, Data, ExitCodes, files_of};
use crate::support::command::{Command, Shell};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{children_where, name_of, read_start, stem_of};
use crate::support::text::{decode, display_path, first_few, natural_order};
use crate::support::units::ByteSize;

/// What the commands call the folder of tests, and the one for what they write.
const TESTS: &str = "tests";
const WRITTEN: &str = "tests-out/";
/// These describe a test or hold its answer, so a program gets none that its command does not name.
const NOT_GIVEN: [&str; 9] = ["run", "out", "err", "rc", "other", "binary", "desc", "pre", "post"];
const LONGEST_LINE: ByteSize = ByteSize(64 << 10);

/// `./wcat`, where a command or an argument starts.
static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^|[\s|&;(`'"])\./([\w.+-]+)($|[\s|&;)<>`'"])"#).expect("a fixed pattern")
});

/// The folder of tests, if `folder` has one or is one.
pub fn tests_in(folder: &Path) -> Option<PathBuf> {
    let has_tests = |tests: &PathBuf| {
        runs(tests).is_ok_and(|runs| runs.iter().any(|run| run.with_extension("rc").is_file()))
    };
    let own = folder.ends_with(TESTS).then(|| folder.to_owned());
    [folder.join(TESTS)].into_iter().chain(own).find(has_tests)
}

fn runs(tests: &Path) -> Result<Vec<PathBuf>> {
    let is_number = |stem: &str| !stem.is_empty() && stem.bytes().all(|it| it.is_ascii_digit());
    let mut runs = children_where(tests, |name| {
        name.to_str().and_then(|name| name.strip_suffix(".run")).is_some_and(is_number)
    })?;
    runs.sort_by(|one, other| natural_order(&name_of(one), &name_of(other)));
    Ok(runs)
}

/// In a project the commands stay as they are. Otherwise the `./NAME` in them starts the submission.
pub fn cases(tests: &Path, is_project: bool, warnings: &mut Vec<String>) -> Result<Vec<Case>> {
    let runs = runs(tests)?;
    let lines = runs.iter().map(|run| script(run)).collect::<Result<Vec<_>>>()?;
    let program = (!is_project).then(|| program(tests, &lines)).transpose()?;
    let files = files_of(tests)?;
    if tests.join("pre").is_file() {
        let fix = "if the tests need it, make it the `build` of a [project] in problem.toml";
        warnings.push(format!("{}: is not run; {fix}", display_path(&tests.join("pre"))));
    }
    let case = |(run, line): (&PathBuf, String)| {
        let file = |extension| Some(run.with_extension(extension)).filter(|it| it.is_file());
        let required = |extension| {
            file(extension).ok_or_else(|| {
                Error::file(run, format!("has no {}.{extension} beside it", stem_of(run))).fix(
                    "add it: .err holds the standard error, even if empty, and .rc the exit code",
                )
            })
        };
        let mut case = Case::new(stem_of(run), None, file("out").map(Data::File));
        case.given.files = given(&files, &case.name, &line);
        let line = match program.as_deref() {
            None => line,
            Some(name) => with_placeholder(&line, name),
        };
        let command = case.given.command.insert(Command::in_shell(Shell::Bash, line));
        if !is_project && !command.holds(command::PROGRAM) {
            return Err(Error::file(run, "never starts the program, so any would pass it").fix(
                format!("call ./{} in it, or remove it", program.as_deref().unwrap_or_default()),
            ));
        }
        case.expected.is_unanswered = case.expected.output.is_none();
        case.expected.stderr = Some(Data::File(required("err")?));
        case.expected.exit_code = Some(exit_code(&required("rc")?)?);
        let other = file("other").map(|it| (format!("{WRITTEN}{}", name_of(&it)), Data::File(it)));
        case.expected.files.extend(other);
        case.hint = file("desc").map(|it| one_line(&it)).transpose()?.filter(|it| !it.is_empty());
        Ok(case)
    };
    runs.iter().zip(lines).map(case).collect()
}

/// The tests' own runner reads each file as words, so its lines are joined.
fn one_line(path: &Path) -> Result<String> {
    let bytes = read_start(path, LONGEST_LINE.0 + 1).at(path)?;
    if bytes.len() as u64 > LONGEST_LINE.0 {
        return Err(Error::file(path, format!("is longer than {LONGEST_LINE}, the limit for it"))
            .fix("move its text into a script in the same folder"));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(Error::file(path, "holds a NUL, so it is no text").fix("save it as UTF-8"));
    }
    Ok(text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// A test's command, with its `.pre`. Each test has a fresh folder, so `.post` need not clean up;
/// but it may write the `.other` file.
fn script(run: &Path) -> Result<String> {
    let step = |extension| {
        let path = Some(run.with_extension(extension)).filter(|it| it.is_file());
        let line = path.map(|it| one_line(&it)).transpose()?.filter(|it| !it.is_empty());
        Ok(line.map(|line| format!("{{ {line}\n}} >/dev/null 2>&1\n")))
    };
    let (before, line) = (step("pre")?.unwrap_or_default(), one_line(run)?);
    if line.is_empty() {
        return Err(
            Error::file(run, "holds no command").fix("write one, such as ./wcat tests/1.in")
        );
    }
    Ok(match step("post")?.filter(|_| run.with_extension("other").is_file()) {
        Some(after) => format!("{before}{line}\ncode=$?\n{after}exit $code"),
        None => before + &line,
    })
}

/// The name that the commands call the program by.
fn program(tests: &Path, lines: &[String]) -> Result<String> {
    let first = lines.iter().filter_map(|line| PROGRAM.captures(line));
    let names: BTreeSet<_> = first.map(|found| found[2].to_owned()).collect();
    if let (Some(name), 1) = (names.first(), names.len()) {
        return Ok(name.clone());
    }
    let cause = match names.len() {
        0 => "no test calls a program as ./NAME".to_owned(),
        _ => format!("the tests call several programs: {}", first_few(names.into_iter())),
    };
    let manifest = tests.with_file_name(super::manifest::FILE_NAME);
    Err(Error::file(tests, cause).fix(format!(
        "say how they are built in {}, as in [project] build = \"make\"",
        display_path(&manifest)
    )))
}

fn with_placeholder(line: &str, name: &str) -> String {
    let replace = |line: &str| {
        let replaced =
            PROGRAM.replace_all(line, |found: &regex::Captures| match &found[2] == name {
                true => format!("{}{{program}}{}", &found[1], &found[3]),
                false => found[0].to_owned(),
            });
        replaced.into_owned()
    };
    // Two calls may share the sign between them.
    replace(&replace(line))
}

/// The files that a test names, those with its number or with none, and the folder that it writes to.
fn given(files: &[(String, Data)], number: &str, line: &str) -> Vec<(String, Data)> {
    let is_part = |c: char| c.is_alphanumeric() || "._-/+".contains(c);
    let words: BTreeSet<_> =
        line.split(|c| !is_part(c)).map(|it| it.trim_start_matches("./")).collect();
    let is_given = |name: &str| {
        let digits = &name[..name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len())];
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_named = words.contains(&*format!("{TESTS}/{name}"));
        match stem == digits && NOT_GIVEN.contains(&extension) {
            true => is_named && digits != number,
            false => is_named || digits.is_empty() || digits == number || line.contains('*'),
        }
    };
    let own = files.iter().filter(|(name, _)| is_given(name));
    let folders = [format!("{TESTS}/"), WRITTEN.to_owned()].map(|name| (name, Data::NOTHING));
    let folders = folders.into_iter().filter(|(name, _)| line.contains(name.as_str()));
    folders
        .chain(own.map(|(name, data)| (format!("{TESTS}/{name}"), data.clone())))
        .collect::<Vec<_>>()
}

fn exit_code(path: &Path) -> Result<ExitCodes> {
    let code = one_line(path)?.parse().map(|code| ExitCodes::OneOf(vec![code]));
    code.map_err(|_| Error::file(path, "holds no exit code").fix("write a number from 0 to 255"))
}
