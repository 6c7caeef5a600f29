//! Turns `[check]` and `[cases]` into a problem's way of checking.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::{CompareMode, Comparison};
use crate::problem::load::manifest::{CaseTable, CheckTable, Manifest};
use crate::problem::load::programs::Programs;
use crate::problem::{CaseSettings, Check, Checker, Protocol, at_most_one};
use crate::program::language::Languages;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::settings::toml_file::error_at_key;
use crate::support::text::pattern::Pattern;
use crate::support::text::{display_path, visible};

/// `path` is the manifest's.
pub fn check(
    manifest: &Manifest,
    path: &Path,
    programs: &Programs,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<Check> {
    let table = &manifest.check;
    let interactors = programs.named("interactor");
    let interactor = at_most_one(&interactors)?;
    let checkers = programs.named("checker");
    let checker = at_most_one(&checkers)?;
    let comparison = comparison(table, usual_mode(manifest), path, &["check"])?;
    require_callable(manifest, path, interactor)?;

    if let Some(interactor) = interactor {
        if comparison.is_some() {
            let cause = format!("sets a comparison, but {} decides", name_of(interactor));
            return Err(check_error(path, &cause).fix("remove the comparison"));
        }
        require_interactive(manifest, path, interactor, checker)?;
        return Ok(Check::Interactive {
            interactor: program(table, interactor, languages)?,
            checker: checker.map(|checker| program(table, checker, languages)).transpose()?,
        });
    }
    let calls_checker = table.protocol.is_some() || table.args.is_some() || table.score.is_some();
    match (checker, comparison) {
        (Some(checker), None) => program(table, checker, languages).map(Check::Checker),
        (Some(checker), Some(_)) if calls_checker => {
            let cause = format!("sets both a comparison and a protocol for {}", name_of(checker));
            Err(check_error(path, &cause)
                .fix("keep `protocol` to use the checker, or the other keys to compare without it"))
        }
        (Some(checker), Some(comparison)) => {
            warnings.push(format!(
                "{} is not used, since problem.toml sets a comparison under [check]",
                display_path(checker)
            ));
            Ok(Check::Compare(comparison))
        }
        (None, None) if calls_checker => {
            Err(check_error(path, "names a protocol, but there is no checker.* beside it")
                .fix("add the checker, or remove `protocol`, `args` and `score`"))
        }
        (None, Some(comparison)) => Ok(Check::Compare(comparison)),
        (None, None) => {
            Ok(Check::Compare(Comparison { mode: usual_mode(manifest), ..Comparison::default() }))
        }
    }
}

fn usual_mode(manifest: &Manifest) -> CompareMode {
    if manifest.function.is_some() { CompareMode::Value } else { CompareMode::default() }
}

/// Fails if `[function]` stands beside another way to start a program or to give it its input.
fn require_callable(manifest: &Manifest, path: &Path, interactor: Option<&Path>) -> Result<()> {
    if manifest.function.is_none() {
        return Ok(());
    }
    let rival = if manifest.project.is_some() {
        "[project]"
    } else if manifest.input_file.is_some() || manifest.output_file.is_some() {
        "`input_file` or `output_file`"
    } else if interactor.is_some() {
        "an interactor"
    } else {
        return Ok(());
    };
    Err(Error::file(path, format!("[function] does not go with {rival}")).fix("remove one of them"))
}

fn check_error(path: &Path, cause: &str) -> Error {
    Error::file(path, format!("[check] {cause}"))
}

/// The checker or the interactor at `path`.
fn program(table: &CheckTable, path: &Path, languages: &Languages) -> Result<Checker> {
    Ok(Checker {
        args: table.args.clone().unwrap_or_default().0,
        score: table.score.unwrap_or_default(),
        answers_are_hints: table.answers_are_hints,
        time_limit: table.time_limit.map_or(Checker::DEFAULT_TIME_LIMIT, |time| time.0),
        ..Checker::at(path, table.protocol.unwrap_or_default(), languages)?
    })
}

/// Fails if the manifest or a checker does not go with an interactor.
fn require_interactive(
    manifest: &Manifest,
    path: &Path,
    interactor: &Path,
    checker: Option<&Path>,
) -> Result<()> {
    let protocol = manifest.check.protocol.unwrap_or_default();
    if !protocol.has_interactors() {
        return Err(check_error(path, "names a protocol that has no interactors")
            .fix("use \"testlib\", \"kattis\" or \"hydro\""));
    }
    if protocol == Protocol::Kattis
        && let Some(checker) = checker
    {
        return Err(Error::file(checker, "would not be used: a Kattis interactor decides alone")
            .fix("remove or rename it"));
    }
    if manifest.input_file.is_some() || manifest.output_file.is_some() {
        let cause = format!("names files, but {} needs streams", name_of(interactor));
        return Err(Error::file(path, cause).fix("remove `input_file` and `output_file`"));
    }
    Ok(())
}

pub fn case_settings(
    manifest: &Manifest,
    path: &Path,
    check: &Check,
) -> Result<BTreeMap<String, CaseSettings>> {
    let mut all = BTreeMap::new();
    for (name, table) in &manifest.cases {
        all.insert(name.clone(), settings_in(name, table, manifest, path, check)?);
    }
    if let Some(args) = &manifest.validate.args {
        all.entry(String::new()).or_default().validator_args.get_or_insert(args.0.clone());
    }
    Ok(all)
}

fn settings_in(
    name: &str,
    table: &CaseTable,
    manifest: &Manifest,
    path: &Path,
    check: &Check,
) -> Result<CaseSettings> {
    let wrong = |cause: &str| {
        Error::file(path, format!("[cases.\"{}\"] {cause}", visible(name.as_bytes())))
    };
    let CheckTable { protocol, score, time_limit, args, .. } = &table.check;
    let comparison =
        comparison(&table.check, usual_mode(manifest), path, &["cases", name, "check"])?;
    let compares = matches!(check, Check::Compare(_));
    if protocol.is_some() || score.is_some() || time_limit.is_some() {
        return Err(wrong("has a checker's `protocol`, `score` or `time_limit`")
            .fix("move it under [check]: it holds for all cases"));
    }
    if table.check.lenient {
        return Err(wrong("has `lenient`").fix("move it under [check]: it holds for all cases"));
    }
    if comparison.is_some() && !compares {
        return Err(wrong("sets a comparison, but a program decides").fix("give it `args`"));
    }
    if args.is_some() && compares {
        return Err(wrong("has `args`, but no checker is used").fix("remove them"));
    }
    Ok(CaseSettings {
        time_limit: table.time_limit.map(|time| time.0),
        memory_limit: table.memory_limit.map(|size| size.0),
        comparison,
        checker_args: args.clone().map(|words| words.0),
        validator_args: table.validator_args.clone().map(|args| args.0),
    })
}

/// `None` if the table has no key about comparing. `keys` lead to it in the file at `path`.
fn comparison(
    table: &CheckTable,
    usual: CompareMode,
    path: &Path,
    keys: &[&str],
) -> Result<Option<Comparison>> {
    let wrong = |key, cause: &str| error_at_key(path, &[keys, &[key]].concat(), cause);
    let extract = table.extract.as_deref().map(Pattern::new).transpose();
    let extract = extract.map_err(|error| wrong("extract", &error.cause).fix(error.fix))?;
    let absolute_tolerance =
        table.absolute_tolerance.or(table.float_tolerance).map(|amount| amount.0);
    let relative_tolerance =
        table.relative_tolerance.or(table.float_tolerance).map(|amount| amount.0);
    let has_tolerance = absolute_tolerance.is_some() || relative_tolerance.is_some();
    let needs_tokens = has_tolerance || table.space_sensitive;
    let ignore_case = table.ignore_case || table.ignore_ascii_case;
    let filters = extract.is_some() || table.trim;
    if table.compare.is_none() && !needs_tokens && !ignore_case && !filters {
        return Ok(None);
    }
    let mode = match table.compare {
        Some(mode) => mode,
        None if needs_tokens && !usual.takes_tolerance() => CompareMode::Tokens,
        None => usual,
    };
    let only_for_tokens = |key: &str| {
        wrong("compare", &format!("{key} works only when tokens are compared"))
            .fix("remove `compare`, or set it to \"tokens\"")
    };
    if table.space_sensitive && !mode.compares_tokens() {
        return Err(only_for_tokens("`space_sensitive`"));
    }
    if has_tolerance && !mode.takes_tolerance() {
        return Err(only_for_tokens("a float tolerance"));
    }
    let CheckTable { space_sensitive, trim, .. } = *table;
    Ok(Some(Comparison {
        mode,
        ignore_case,
        folds_only_ascii: table.ignore_ascii_case && !table.ignore_case,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        extract,
        trim,
    }))
}
