//! Hydro's test data: a `config.yaml` beside the cases, alone or as an exported `testdata/`.

mod subtasks;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::config::{self, List, OtherKeys, Scalar, quoted};
use super::draft::Draft;
use super::testlib;
use crate::model::{CompareMode, Comparison};
use crate::problem::{Check, Protocol, ScoreUnit};
use crate::support::error::{Error, Result};
use crate::support::units::ByteSize;

const DATA_FOLDER: &str = "testdata";

/// Keys that no other program's `config.yaml` has.
const DISTINCTIVE_KEYS: [&str; 8] =
    ["time", "memory", "subtasks", "cases", "checker_type", "checker", "interactor", "filename"];
/// Keys that another program's `config.yaml` may have, but not without keys of its own.
const GENERIC_KEYS: [&str; 9] = [
    "score",
    "detail",
    "langs",
    "validator",
    "multi_pass",
    "user_extra_files",
    "judge_extra_files",
    "time_limit_rate",
    "memory_limit_rate",
];
/// Limits for each language.
const RATE_KEYS: &str = "time_limit_rate memory_limit_rate";
const TYPES: [&str; 6] =
    ["default", "interactive", "submit_answer", "communication", "objective", "remote_judge"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    #[serde(rename = "type")]
    kind: Option<String>,
    time: Option<Scalar>,
    memory: Option<Scalar>,
    filename: Option<String>,
    checker_type: Option<String>,
    checker: Option<Source>,
    interactor: Option<Source>,
    validator: Option<Source>,
    multi_pass: Option<u32>,
    langs: List,
    user_extra_files: List,
    judge_extra_files: List,
    cases: Option<Vec<subtasks::ListedCase>>,
    subtasks: Option<Vec<subtasks::Subtask>>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a file's name")]
enum Source {
    Name(String),
    Table { file: String },
}

fn name_in(source: &Option<Source>) -> Option<&str> {
    let (Source::Name(name) | Source::Table { file: name }) = source.as_ref()?;
    Some(name.as_str()).filter(|name| !name.is_empty())
}

pub fn config_file(folder: &Path) -> Option<PathBuf> {
    let names = ["config.yaml", "config.yml", "Config.yaml", "Config.yml"];
    names.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// Hydro's older list of cases, with lines such as `1.in|1.out|1|10`.
fn ini_file(folder: &Path) -> Option<PathBuf> {
    let is_list = |text: String| {
        let mut lines = text.lines();
        lines.next().is_some_and(|count| count.trim().parse::<u32>().is_ok())
            && lines.next().is_some_and(|case| case.contains('|'))
    };
    let mut paths = ["config.ini", "Config.ini"].into_iter().map(|name| folder.join(name));
    paths.find(|path| config::read_text(path, config::LARGEST_CONFIG).is_ok_and(is_list))
}

pub fn is_package(folder: &Path) -> bool {
    let data = folder.join(DATA_FOLDER);
    let config = config_file(folder).or_else(|| config_file(&data));
    config.is_some_and(|path| is_hydro_config(&path))
        || ini_file(folder).is_some()
        || data.is_dir() && folder.join("problem.yaml").is_file() && !folder.join("data").is_dir()
}

fn is_hydro_config(path: &Path) -> bool {
    match config::read_yaml(path) {
        Ok(Value::Object(table)) => {
            table.keys().all(|key| GENERIC_KEYS.contains(&key.as_str()))
                || DISTINCTIVE_KEYS.iter().any(|&key| table.contains_key(key))
                || table
                    .get("type")
                    .and_then(Value::as_str)
                    .is_some_and(|kind| TYPES.contains(&kind))
        }
        Ok(other) => other.is_null(),
        // A config that cannot be read is reported, rather than passed over.
        Err(_) => true,
    }
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let top = draft.root();
    draft.confine(&top)?;
    let about = config::read_yaml::<Value>(&top.join("problem.yaml")).unwrap_or_default();
    if let Some(title) = about["title"].as_str() {
        draft.problem.info.title = title.to_owned();
    }
    if config_file(&top).is_none() && ini_file(&top).is_none() {
        draft.problem.folders.root = top.join(DATA_FOLDER);
        draft.problem.folders.cases = draft.root();
    }
    let found = config_file(&draft.root());
    let config: Config = found.as_deref().map(config::read_yaml).transpose()?.unwrap_or_default();
    if found.is_none()
        && let Some(ini) = ini_file(&draft.root())
    {
        draft.cannot_do(&ini, "is not supported: put its limits and scores into a config.yaml");
    }
    let path = found.unwrap_or(draft.root());
    draft.cannot_do_keys(&path, &config.other, RATE_KEYS);
    draft.warn_of_keys(&path, &config.other, &format!("detail score subType template {RATE_KEYS}"));
    set_allowed_languages(draft, &path, &config.langs);

    draft.problem.limits.time = time_limit(&path, &config.time)?.unwrap_or(Duration::from_secs(1));
    draft.problem.limits.memory =
        memory_limit(&path, &config.memory)?.unwrap_or(ByteSize::mib(256));
    if config.multi_pass.is_some_and(|passes| passes > 1) {
        return Err(Error::file(&path, "problems with `multi_pass` are not supported"));
    }
    match config.kind.as_deref().unwrap_or("default") {
        "default" => read_check(draft, &path, &config)?,
        "interactive" => {
            let name = name_in(&config.interactor).ok_or_else(|| {
                Error::file(&path, "names no `interactor`").fix("add it, or change the `type`")
            })?;
            let source = draft.named(&path, name)?;
            let interactor = draft.checker(&source, Protocol::Hydro, ScoreUnit::Share)?;
            draft.problem.check = Check::Interactive { interactor, checker: None };
        }
        other => {
            let cause = format!("problems of the type {} are not supported", quoted(other));
            return Err(Error::file(&path, cause));
        }
    }
    add_extra_files(draft, &path, &config)?;
    let case_ids = subtasks::add(draft, &path, config.cases, config.subtasks)?;
    note_checkers_needs(draft, case_ids);
    Ok(())
}

/// Hydro calls a language by its usual extension, as in `cc` or `py.py3`.
fn set_allowed_languages(draft: &mut Draft, path: &Path, codes: &List) {
    let language = |code: &String| {
        let family = code.split('.').next()?;
        let example = Path::new("main").with_extension(family);
        draft.languages.by_id(family).or(draft.languages.of_file(&example)).cloned()
    };
    let mut allowed: Vec<_> = codes.0.iter().filter_map(language).collect();
    allowed.dedup_by(|one, other| one.id == other.id);
    if allowed.is_empty() && !codes.0.is_empty() {
        draft.cannot_do(path, "`langs` names none that ojudge.toml has");
    }
    draft.problem.submission.rules.allowed = allowed;
}

/// Hydro gives a checker variables and files that ojudge does not. The checker's source shows
/// whether that matters.
fn note_checkers_needs(draft: &mut Draft, case_ids: subtasks::CaseIds) {
    let Some(path) = draft.problem.check.programs().first().map(|checker| checker.path.clone())
    else {
        return;
    };
    let source = config::read_text(&path, config::LARGEST_CONFIG).unwrap_or_default();
    for word in source.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)) {
        let text = match word.rsplit_once("HYDRO_") {
            Some((_, "TESTCASE")) if case_ids == subtasks::CaseIds::AsInNames => continue,
            Some((_, "TESTCASE")) => {
                "HYDRO_TESTCASE is the number in the case's name, not its `id` or place".into()
            }
            Some((_, name)) => format!("HYDRO_{name} is not set here"),
            None if word == "score.txt" => {
                "a rejected output earns nothing, whatever score.txt says".into()
            }
            None => continue,
        };
        draft.cannot_do(&path, text);
    }
}

/// To Hydro, a limit of 0 is none.
fn stated(limit: &Option<Scalar>) -> Option<&Scalar> {
    limit.as_ref().filter(|text| !matches!(text.0.as_str(), "" | "0"))
}

fn time_limit(path: &Path, limit: &Option<Scalar>) -> Result<Option<Duration>> {
    let Some(Scalar(text)) = stated(limit) else { return Ok(None) };
    // To Hydro, `500m` is half a second.
    let text = text.strip_suffix(['m', 'M']).unwrap_or(text);
    config::time(path, text, "ms").map(Some)
}

fn memory_limit(path: &Path, limit: &Option<Scalar>) -> Result<Option<ByteSize>> {
    config::optional_size(path, stated(limit), "mb")
}

fn read_check(draft: &mut Draft, path: &Path, config: &Config) -> Result<()> {
    if let Some(stem) = config.filename.as_ref().filter(|stem| !stem.is_empty()) {
        draft.problem.case_setup.input_file = Some(config::file_name(path, format!("{stem}.in"))?);
        draft.problem.case_setup.output_file =
            Some(config::file_name(path, format!("{stem}.out"))?);
    }
    if let Some(name) = name_in(&config.interactor) {
        draft.warn(path, format!("{} is not used without `type: interactive`", quoted(name)));
    }
    let (protocol, score) = match config.checker_type.as_deref().unwrap_or("default") {
        "testlib" => (Protocol::Hydro, ScoreUnit::Share),
        "kattis" => (Protocol::Kattis, ScoreUnit::Ignored),
        "hustoj" => (Protocol::Hustoj, ScoreUnit::Auto),
        "lemon" => (Protocol::Lemon, ScoreUnit::Auto),
        kind @ ("default" | "strict" | "") => {
            if let Some(name) = name_in(&config.checker) {
                draft.warn(path, format!("{} is not used without a `checker_type`", quoted(name)));
            }
            if kind == "strict" {
                draft.problem.check = Check::Compare(Comparison {
                    mode: CompareMode::Tokens,
                    space_sensitive: true,
                    trim: true,
                    ..Comparison::default()
                });
            }
            return Ok(());
        }
        other => {
            let cause = format!("the checker_type {} is not supported", quoted(other));
            let fix = "use default, strict, testlib, kattis, hustoj or lemon";
            return Err(Error::file(path, cause).fix(fix));
        }
    };
    let name = name_in(&config.checker).ok_or_else(|| {
        Error::file(path, "has a `checker_type`, but no `checker`").fix("name the checker's file")
    })?;
    if draft.root().join(name).is_file() || !testlib::replace_standard_checker(draft, path, name) {
        let checker = draft.checker(&draft.named(path, name)?, protocol, score)?;
        draft.problem.check = Check::Checker(checker);
    }
    Ok(())
}

fn add_extra_files(draft: &mut Draft, path: &Path, config: &Config) -> Result<()> {
    if let Some(name) = name_in(&config.validator) {
        draft.add_validator(&draft.named(path, name)?);
    }
    for name in &config.user_extra_files.0 {
        if let Some(file) = extra_source(draft, path, name)? {
            draft.supply(file);
        }
    }
    // A checker finds the sources beside it by itself, so these are only checked.
    for name in &config.judge_extra_files.0 {
        extra_source(draft, path, name)?;
    }
    Ok(())
}

/// `None`, and a warning, if the extra file is no source or header.
fn extra_source(draft: &mut Draft, path: &Path, name: &str) -> Result<Option<PathBuf>> {
    let file = draft.named(path, name)?;
    if !draft.is_code(&file) {
        draft.cannot_do(&file, "is not used: of the extra files, only sources and headers are");
        return Ok(None);
    }
    Ok(Some(file))
}
