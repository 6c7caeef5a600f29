//! Kattis and ICPC packages, in the versions `legacy` and `2025-09`, with DOMjudge's additions.

mod data;
mod flags;
mod limits;
mod scoring;
mod submissions;
mod unsupported;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use self::unsupported::has_content;
use super::config::{self, List, OtherKeys, Scalar, quoted};
use super::draft::Draft;
use crate::problem::load::discover::is_compiled;
use crate::problem::load::programs::is_document;
use crate::problem::{Check, Checker, Protocol, ScoreUnit, ValidatorProtocol};
use crate::program::submission::files_below;
use crate::support::error::{Error, Result};
use crate::support::files::{children, name_of};

const FILE_NAME: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

/// Keys that cannot change a verdict.
const DESCRIPTIVE_KEYS: &str = "uuid version author credits source source_url license \
    rights_owner embargo_until keywords allow_file_writing difficulty shortname";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    problem_format_version: Option<Scalar>,
    #[serde(rename = "type")]
    kinds: List,
    name: Value,
    limits: Option<limits::Limits>,
    validation: List,
    validator_flags: List,
    #[serde(alias = "scoring")]
    grading: Option<data::Grading>,
    languages: List,
    constants: Value,
    #[serde(flatten)]
    other: OtherKeys,
}

/// The version and type of the package, which decide what its other settings mean.
#[derive(Clone, Copy)]
struct Dialect {
    is_legacy: bool,
    is_scoring: bool,
    /// Under the legacy rules, the validator states each case's score.
    validator_scores: bool,
}

impl Dialect {
    /// What a score from the output validator means.
    fn score_unit(self) -> ScoreUnit {
        if self.validator_scores || self.is_scoring && !self.is_legacy {
            ScoreUnit::Points
        } else {
            ScoreUnit::Ignored
        }
    }
}

pub fn is_package(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    has("data") && (has(FILE_NAME) || has(DOMJUDGE_FILE))
        || has("data/secret") && has("submissions/accepted")
        || has(FILE_NAME) && (has("submissions") || has("problem_statement") || has("statement"))
}

pub fn load(draft: &mut Draft) -> Result<()> {
    let path = draft.root().join(FILE_NAME);
    draft.confine(&path)?;
    let mut config: Config =
        if path.exists() { config::read_yaml(&path)? } else { Config::default() };
    draft.problem.submission.online_judge = draft.root().join(DOMJUDGE_FILE).exists();
    set_allowed_languages(draft, &path, &config.languages);
    let dialect = dialect(draft, &path, &config)?;
    draft.warn_of_keys(&path, &config.other, DESCRIPTIVE_KEYS);
    let translated =
        config.name.as_object().and_then(|names| names.get("en").or(names.values().next()));
    if let Some(title) = translated.unwrap_or(&config.name).as_str() {
        draft.problem.info.title = title.to_owned();
    }
    let limits = config.limits.take().unwrap_or_default();
    limits::set(draft, &path, &limits, dialect)?;
    if let Some(program) = output_validator(draft, &path, &config, dialect)? {
        let time_limit = config::optional_time(&path, limits.validation_time.as_ref(), "s")?;
        let checker = Checker {
            time_limit: time_limit.unwrap_or(Duration::from_secs(60)),
            answers_are_hints: true,
            ..draft.checker(&program, Protocol::Kattis, dialect.score_unit())?
        };
        draft.problem.check = if is_interactive(&config) {
            Check::Interactive { interactor: checker, checker: None }
        } else {
            Check::Checker(checker)
        };
    }
    flags::apply(&mut draft.problem.check, &path, &config.validator_flags.0)?;
    let grading = config.grading.take().unwrap_or_default();
    draft.warn_of_keys(&path, &grading.other, "show_test_data_groups");
    if grading.objective.as_deref() == Some("min") {
        draft.cannot_do(&path, "`objective: min` is not supported: more points count as better");
    }
    let (top, cases) = data::read(draft, dialect, &config.validator_flags.0, &grading)?;
    scoring::add_groups_and_cases(draft, &top, cases, dialect)?;
    add_included_files(draft)?;
    add_input_validators(draft)?;
    // Other programs can be judged however wrong the jury's submissions are.
    if let Err(error) = submissions::add(draft, dialect) {
        draft.problem.authoring.examples = Err(error);
    }
    unsupported::note_all(draft, &draft.root().join(DOMJUDGE_FILE), &config.constants);
    Ok(())
}

fn is_interactive(config: &Config) -> bool {
    config.kinds.has("interactive") || config.validation.has("interactive")
}

fn dialect(draft: &mut Draft, path: &Path, config: &Config) -> Result<Dialect> {
    let version = config.problem_format_version.as_ref().map_or("legacy", |text| &text.0);
    let is_legacy = version.starts_with("legacy");
    if !is_legacy && !["2023-07", "2025-09"].iter().any(|known| version.starts_with(known)) {
        draft
            .warn(path, format!("the version {} is unknown, and read as 2025-09", quoted(version)));
    }
    let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
    let mut words = config.kinds.0.iter().chain(&config.validation.0);
    if let Some(word) = words.find(|word| !known.contains(&word.as_str())) {
        return Err(Error::file(path, format!("{} problems are not supported", quoted(word))));
    }
    let is_scoring = config.kinds.has("scoring");
    Ok(Dialect {
        is_legacy,
        is_scoring,
        validator_scores: is_scoring && config.validation.has("score"),
    })
}

/// The format has judges act as if files with other names were not there.
fn has_allowed_name(path: &Path) -> bool {
    let name = name_of(path);
    !name.starts_with('-')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn warn_of_name(draft: &mut Draft, path: &Path) {
    let rule = "the format allows only names of a-z, A-Z, 0-9, _, . and -, with no - at the start";
    draft.warn(path, format!("is ignored: {rule}"));
}

/// The files and folders in `folder` that could be programs. Juries leave builds and spares there.
fn programs_in(draft: &mut Draft, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = children(folder)?;
    found.retain(|path| {
        let is_spare = ["bin", "exe", "pyc", "hi", "disabled"]
            .iter()
            .any(|end| path.extension() == Some(end.as_ref()));
        if path.is_dir() {
            has_content(path)
        } else {
            !(is_spare || is_document(path) || is_compiled(path))
        }
    });
    for path in found.extract_if(.., |path| !has_allowed_name(path)) {
        warn_of_name(draft, &path);
    }
    let folders = found.iter().filter(|path| path.is_dir());
    for file in folders.flat_map(|folder| files_below(folder, &[]).unwrap_or_default()) {
        if draft.is_code(&file.name) && !has_allowed_name(&file.name) {
            draft.warn(&file.path, "is built here, but the format ignores a file with such a name");
        }
    }
    Ok(found)
}

fn output_validator(
    draft: &mut Draft,
    path: &Path,
    config: &Config,
    dialect: Dialect,
) -> Result<Option<PathBuf>> {
    let own = draft.root().join("output_validator");
    let listed = draft.root().join("output_validators");
    let has_own = own.is_dir() && has_content(&own);
    let mut found = programs_in(draft, if has_own { &own } else { &listed })?;
    // output_validator/ is itself the program, unless all that it holds is one folder.
    if has_own && !matches!(&found[..], [only] if only.is_dir()) {
        found = vec![own];
    }
    let is_wanted = config.validation.has("custom") || is_interactive(config);
    match &found[..] {
        [] if is_wanted => {
            Err(Error::file(path, "asks for an output validator, but there is none")
                .fix("add it to output_validator/, or output_validators/ in a legacy package"))
        }
        [unused, ..] if dialect.is_legacy && !is_wanted => {
            draft.warn(unused, "is not used, since problem.yaml lacks `validation: custom`");
            Ok(None)
        }
        [_, _, ..] => Err(Error::file(listed, "several output validators are not supported")
            .fix("keep one; a program of several files goes into a folder of its own")),
        _ => Ok(found.pop()),
    }
}

fn add_input_validators(draft: &mut Draft) -> Result<()> {
    draft.problem.authoring.validator_protocol = ValidatorProtocol::Kattis;
    for folder in ["input_validators", "input_format_validators"] {
        for path in programs_in(draft, &draft.root().join(folder))? {
            match path.extension().and_then(|end| end.to_str()) {
                Some("ctd") => {
                    draft.skip_in_verify(&path, "not run: Checktestdata is not supported")
                }
                Some("viva") => draft.skip_in_verify(&path, "not run: VIVA is not supported"),
                _ => draft.add_validator(&path),
            }
        }
    }
    Ok(())
}

/// `include/LANGUAGE/` goes with the submissions in that language, and `include/default/` with the rest.
fn add_included_files(draft: &mut Draft) -> Result<()> {
    let top = draft.root().join("include");
    draft.confine(&top)?;
    for folder in children(&top)?.iter().filter(|path| path.is_dir()) {
        let files = files_below(folder, &[])?;
        let supplied = &mut draft.problem.submission.supplied;
        match name_of(folder).as_str() {
            "default" => supplied.default = files,
            code => {
                let id = if code == "python3" { "python" } else { code };
                supplied.by_language.insert(id.to_owned(), files);
            }
        }
    }
    Ok(())
}

fn set_allowed_languages(draft: &mut Draft, path: &Path, codes: &List) {
    let language = |code: &String| {
        let id = match code.as_str() {
            "python3" | "python3numpy" => "python",
            "cgmp" => "c",
            "cppgmp" => "cpp",
            "javaalgs4" => "java",
            same => same,
        };
        draft.languages.by_id(code).or(draft.languages.by_id(id)).cloned()
    };
    if codes.0.is_empty() || codes.has("all") {
        return;
    }
    let mut allowed: Vec<_> = codes.0.iter().filter_map(language).collect();
    allowed.dedup_by(|one, other| one.id == other.id);
    if allowed.is_empty() {
        let text =
            "`languages` names none that ojudge.toml has: programs in any language are judged";
        draft.cannot_do(path, text);
    }
    draft.problem.submission.rules.allowed = allowed;
}
