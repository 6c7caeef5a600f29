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
use crate::program::submission::SourceFile;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::units::ByteSize;

const DATA_FOLDER: &str = "testdata";

/// Another program's `config.yaml` has none of these.
const DISTINCTIVE_KEYS: [&str; 8] =
    ["time", "memory", "subtasks", "cases", "checker_type", "checker", "interactor", "filename"];
/// Another program's may have one of these, but not these alone.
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
    user_extra_files: List,
    judge_extra_files: List,
    cases: Option<Vec<subtasks::CaseEntry>>,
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
    // One that cannot be read is reported, rather than passed over.
    let is_ours = |path: PathBuf| {
        config::read_yaml::<Value>(&path).map_or(true, |keys| {
            let is_generic = |key: &String| GENERIC_KEYS.contains(&key.as_str());
            keys.as_object().map_or(keys.is_null(), |keys| keys.keys().all(is_generic))
                || DISTINCTIVE_KEYS.iter().any(|key| keys.get(key).is_some())
                || TYPES.iter().any(|kind| keys["type"] == *kind)
        })
    };
    config_file(folder).or_else(|| config_file(&data)).is_some_and(is_ours)
        || ini_file(folder).is_some()
        || data.is_dir() && folder.join("problem.yaml").is_file() && !folder.join("data").is_dir()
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
    if let Some(ini) = ini_file(&draft.root()).filter(|_| found.is_none()) {
        draft.warn(&ini, "is not supported: put its limits and scores into a config.yaml");
    }
    let path = found.unwrap_or(draft.root());
    draft.warn_of_keys(&path, &config.other, "detail score subType template");

    let (time, memory) = limits(&path, &config.time, &config.memory)?;
    draft.problem.limits.time = time.unwrap_or(Duration::from_secs(1));
    draft.problem.limits.memory = memory.unwrap_or(ByteSize::mib(256));
    match config.kind.as_deref().unwrap_or("default") {
        _ if config.multi_pass.is_some_and(|passes| passes > 1) => {
            return Err(Error::file(&path, "problems with `multi_pass` are not supported"));
        }
        "default" => check(draft, &path, &config)?,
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
    extra_files(draft, &path, &config)?;
    let has_other_ids = subtasks::add(draft, &path, config.cases, config.subtasks)?;
    warn_of_checker(draft, has_other_ids);
    Ok(())
}

/// Hydro gives a checker more than there is here. Its source shows whether that matters.
fn warn_of_checker(draft: &mut Draft, has_other_ids: bool) {
    let Some(path) = draft.problem.check.programs().first().map(|it| it.path.clone()) else {
        return;
    };
    let source = config::read_text(&path, config::LARGEST_CONFIG).unwrap_or_default();
    for word in source.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)) {
        let text = match word.rsplit_once("HYDRO_") {
            Some((_, "TESTCASE")) if !has_other_ids => continue,
            Some((_, "TESTCASE")) => {
                "HYDRO_TESTCASE is the number in the case's name, not its `id` or place".into()
            }
            Some((_, name)) => format!("HYDRO_{name} is not set here"),
            None if word == "score.txt" => {
                "a rejected output earns nothing, whatever score.txt says".into()
            }
            None => continue,
        };
        draft.warn(&path, text);
    }
}

fn limits(
    path: &Path,
    time: &Option<Scalar>,
    memory: &Option<Scalar>,
) -> Result<(Option<Duration>, Option<ByteSize>)> {
    let stated = |text: &&Scalar| !matches!(text.0.as_str(), "" | "0");
    // To Hydro, `500m` is half a second.
    let time = time.as_ref().filter(stated).map(|text| match text.0.strip_suffix(['m', 'M']) {
        Some(millis) => config::time(path, millis, "ms"),
        None => config::time(path, &text.0, "ms"),
    });
    let memory = memory.as_ref().filter(stated).map(|text| config::size(path, &text.0, "mb"));
    Ok((time.transpose()?, memory.transpose()?))
}

fn check(draft: &mut Draft, path: &Path, config: &Config) -> Result<()> {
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
                let (mode, usual) = (CompareMode::Tokens, Comparison::default());
                draft.problem.check =
                    Check::Compare(Comparison { mode, space_sensitive: true, ..usual });
                draft.warn(path, "under `strict`, line ends count here too, the last one included");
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

fn extra_files(draft: &mut Draft, path: &Path, config: &Config) -> Result<()> {
    if let Some(name) = name_in(&config.validator) {
        draft.add_validator(&draft.named(path, name)?);
    }
    let of_users = config.user_extra_files.0.iter().map(|name| (name, true));
    for (name, is_users) in
        of_users.chain(config.judge_extra_files.0.iter().map(|name| (name, false)))
    {
        let file = draft.named(path, name)?;
        if !draft.is_code(&file) {
            draft.warn(&file, "is not used: of the extra files, only sources and headers are");
        } else if is_users {
            draft.problem.submission.supplied.default.push(SourceFile::new(name_of(&file), file));
        }
    }
    Ok(())
}
