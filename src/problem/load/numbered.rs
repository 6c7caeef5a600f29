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
/// Extensions of the files that describe a test or hold its answer. A program gets such a file
/// only if it is another test's, and the command names it.
const NOT_GIVEN: [&str; 9] = ["run", "out", "err", "rc", "other", "binary", "desc", "pre", "post"];
const LONGEST_LINE: ByteSize = ByteSize(64 << 10);

/// `./wcat`, where a command or an argument starts.
static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^|[\s|&;(`'"])\./([\w.+-]+)($|[\s|&;)<>`'"])"#).expect("a fixed pattern")
});

/// The folder of tests, if `folder` has one or is one.
pub fn tests_in(folder: &Path) -> Option<PathBuf> {
    let has_tests = |tests: &Path| {
        runs(tests).is_ok_and(|runs| runs.iter().any(|run| beside(run, "rc").is_some()))
    };
    if has_tests(&folder.join(TESTS)) {
        Some(folder.join(TESTS))
    } else if folder.ends_with(TESTS) && has_tests(folder) {
        Some(folder.to_owned())
    } else {
        None
    }
}

/// The `N.run` files, in order.
fn runs(tests: &Path) -> Result<Vec<PathBuf>> {
    let is_number = |stem: &str| !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit());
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
    let program = if is_project { None } else { Some(program(tests, &lines)?) };
    let files = files_of(tests)?;
    if tests.join("pre").is_file() {
        let fix = "if the tests need it, make it the `build` of a [project] in problem.toml";
        if !is_project {
            let error =
                Error::file(tests.join("pre"), "cannot be run, as each test has a fresh folder");
            return Err(error.fix(format!("{fix}; else remove it")));
        }
        warnings.push(format!("{}: is not run; {fix}", display_path(&tests.join("pre"))));
    }
    runs.iter().zip(lines).map(|(run, line)| case(run, &line, program.as_deref(), &files)).collect()
}

/// `line` is the script of the test at `run`, and `program` is the NAME of its `./NAME`.
fn case(run: &Path, line: &str, program: Option<&str>, files: &[(String, Data)]) -> Result<Case> {
    let mut case = Case::new(stem_of(run), None, beside(run, "out").map(Data::File));
    case.given.files = given(files, &case.name, line);
    case.given.command = Some(match program {
        Some(name) => command_for_program(run, line, name)?,
        None => Command::in_shell(Shell::Bash, line),
    });
    case.expected.is_unanswered = case.expected.output.is_none();
    case.expected.stderr = Some(Data::File(required_beside(run, "err")?));
    case.expected.exit_code = Some(exit_code(&required_beside(run, "rc")?)?);
    if let Some(other) = beside(run, "other") {
        case.expected.files.push((format!("{WRITTEN}{}", name_of(&other)), Data::File(other)));
    }
    case.hint = line_beside(run, "desc")?;
    Ok(case)
}

fn command_for_program(run: &Path, line: &str, name: &str) -> Result<Command> {
    let command = Command::in_shell(Shell::Bash, with_placeholder(line, name));
    if !command.holds(command::PROGRAM) {
        return Err(Error::file(run, "never starts the program, so any would pass it")
            .fix(format!("call ./{name} in it, or remove it")));
    }
    Ok(command)
}

/// The test's file with this extension, if there is one.
fn beside(run: &Path, extension: &str) -> Option<PathBuf> {
    Some(run.with_extension(extension)).filter(|path| path.is_file())
}

fn required_beside(run: &Path, extension: &str) -> Result<PathBuf> {
    beside(run, extension).ok_or_else(|| {
        Error::file(run, format!("has no {}.{extension} beside it", stem_of(run)))
            .fix("add it: .err holds the standard error, even if empty, and .rc the exit code")
    })
}

/// The text of the test's file with this extension, unless that is absent or empty.
fn line_beside(run: &Path, extension: &str) -> Result<Option<String>> {
    let Some(path) = beside(run, extension) else { return Ok(None) };
    Ok(Some(one_line(&path)?).filter(|line| !line.is_empty()))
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
    let silenced = |step: String| format!("{{ {step}\n}} >/dev/null 2>&1\n");
    let before = line_beside(run, "pre")?.map(silenced).unwrap_or_default();
    let line = one_line(run)?;
    if line.is_empty() {
        return Err(
            Error::file(run, "holds no command").fix("write one, such as ./wcat tests/1.in")
        );
    }
    Ok(match line_beside(run, "post")?.map(silenced) {
        Some(after) if beside(run, "other").is_some() => {
            format!("{before}{line}\ncode=$?\n{after}exit $code")
        }
        _ => before + &line,
    })
}

/// The name that the commands call the program by.
fn program(tests: &Path, lines: &[String]) -> Result<String> {
    let first = lines.iter().filter_map(|line| PROGRAM.captures(line));
    let names: BTreeSet<_> = first.map(|found| found[2].to_owned()).collect();
    if names.len() == 1
        && let Some(name) = names.first()
    {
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
    let replace = |found: &regex::Captures| {
        if &found[2] == name {
            format!("{}{{program}}{}", &found[1], &found[3])
        } else {
            found[0].to_owned()
        }
    };
    // Two calls may share the sign between them, and one pass then finds only the first.
    let once = PROGRAM.replace_all(line, replace);
    PROGRAM.replace_all(&once, replace).into_owned()
}

/// The files that a test names, those with its number or with none, and the folder that it writes to.
fn given(files: &[(String, Data)], number: &str, line: &str) -> Vec<(String, Data)> {
    let mut given = Vec::new();
    for folder in [format!("{TESTS}/"), WRITTEN.to_owned()] {
        if line.contains(&folder) {
            given.push((folder, Data::NOTHING));
        }
    }
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/+".contains(c);
    let words: BTreeSet<_> =
        line.split(|c| !is_in_path(c)).map(|word| word.trim_start_matches("./")).collect();
    for (name, data) in files {
        let path = format!("{TESTS}/{name}");
        let is_named = words.contains(path.as_str());
        let digits = &name[..name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len())];
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_given = if stem == digits && NOT_GIVEN.contains(&extension) {
            is_named && digits != number
        } else {
            is_named || digits.is_empty() || digits == number || line.contains('*')
        };
        if is_given {
            given.push((path, data.clone()));
        }
    }
    given
}

fn exit_code(path: &Path) -> Result<ExitCodes> {
    let code = one_line(path)?.parse().map(|code| ExitCodes::OneOf(vec![code]));
    code.map_err(|_| Error::file(path, "holds no exit code").fix("write a number from 0 to 255"))
}
