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
    let wrong = |cause: &str| Error::file(path, format!("[check] {cause}"));
    let protocol = table.protocol.unwrap_or_default();
    let program = |path: &Path| -> Result<Checker> {
        Ok(Checker {
            args: table.args.clone().unwrap_or_default().0,
            score: table.score.unwrap_or_default(),
            answers_are_hints: table.answers_are_hints,
            time_limit: table.time_limit.map_or(Checker::DEFAULT_TIME_LIMIT, |time| time.0),
            ..Checker::at(path, protocol, languages)?
        })
    };
    let (checkers, interactors) = (programs.named("checker"), programs.named("interactor"));
    let calls = table.protocol.is_some() || table.args.is_some() || table.score.is_some();
    match (
        at_most_one(&interactors)?,
        at_most_one(&checkers)?,
        comparison(table, path, &["check"])?,
    ) {
        (Some(interactor), _, Some(_)) => {
            Err(wrong(&format!("sets a comparison, but {} decides", name_of(interactor)))
                .fix("remove the comparison"))
        }
        (Some(_), ..) if !protocol.has_interactors() => {
            Err(wrong("names a protocol that has no interactors")
                .fix("use \"testlib\", \"kattis\" or \"hydro\""))
        }
        (Some(_), Some(checker), _) if protocol == Protocol::Kattis => {
            Err(Error::file(checker, "would not be used: a Kattis interactor decides alone")
                .fix("remove or rename it"))
        }
        (Some(interactor), ..)
            if manifest.input_file.is_some() || manifest.output_file.is_some() =>
        {
            Err(Error::file(
                path,
                format!("names files, but {} needs streams", name_of(interactor)),
            )
            .fix("remove `input_file` and `output_file`"))
        }
        (Some(interactor), checker, None) => Ok(Check::Interactive {
            interactor: program(interactor)?,
            checker: checker.map(program).transpose()?,
        }),
        (None, Some(checker), None) => program(checker).map(Check::Checker),
        (None, Some(checker), Some(_)) if calls => {
            Err(wrong(&format!("sets both a comparison and a protocol for {}", name_of(checker)))
                .fix("keep `protocol` to use the checker, or the other keys to compare without it"))
        }
        (None, None, None) if calls => {
            Err(wrong("names a protocol, but there is no checker.* beside it")
                .fix("add the checker, or remove `protocol`, `args` and `score`"))
        }
        (None, unused, comparison) => {
            warnings.extend(unused.map(|path| {
                format!(
                    "{} is not used, since problem.toml sets a comparison under [check]",
                    display_path(path)
                )
            }));
            Ok(Check::Compare(comparison.unwrap_or_default()))
        }
    }
}

pub fn case_settings(
    manifest: &Manifest,
    path: &Path,
    check: &Check,
) -> Result<BTreeMap<String, CaseSettings>> {
    let settings = |(name, table): (&String, &CaseTable)| {
        let wrong = |cause: &str| {
            Error::file(path, format!("[cases.\"{}\"] {cause}", visible(name.as_bytes())))
        };
        let CheckTable { protocol, score, time_limit, args, .. } = &table.check;
        let comparison = comparison(&table.check, path, &["cases", name, "check"])?;
        let compares = matches!(check, Check::Compare(_));
        if protocol.is_some() || score.is_some() || time_limit.is_some() {
            return Err(wrong("has a checker's `protocol`, `score` or `time_limit`")
                .fix("move it under [check]: it holds for all cases"));
        } else if comparison.is_some() && !compares {
            return Err(wrong("sets a comparison, but a program decides").fix("give it `args`"));
        } else if args.is_some() && compares {
            return Err(wrong("has `args`, but no checker is used").fix("remove them"));
        }
        let settings = CaseSettings {
            time_limit: table.time_limit.map(|time| time.0),
            memory_limit: table.memory_limit.map(|size| size.0),
            comparison,
            checker_args: args.clone().map(|words| words.0),
            validator_args: table.validator_args.clone().map(|args| args.0),
        };
        Ok((name.clone(), settings))
    };
    let mut all = manifest.cases.iter().map(settings).collect::<Result<BTreeMap<_, _>>>()?;
    if let Some(args) = &manifest.validate.args {
        all.entry(String::new()).or_default().validator_args.get_or_insert(args.0.clone());
    }
    Ok(all)
}

/// `None` if the table has no key about comparing. `keys` lead to it in the file at `path`.
fn comparison(table: &CheckTable, path: &Path, keys: &[&str]) -> Result<Option<Comparison>> {
    let wrong = |key, cause: &str| error_at_key(path, &[keys, &[key]].concat(), cause);
    let extract = table.extract.as_deref().map(Pattern::new).transpose();
    let extract = extract.map_err(|error| wrong("extract", &error.cause).fix(error.fix))?;
    let [absolute_tolerance, relative_tolerance] =
        [table.absolute_tolerance, table.relative_tolerance]
            .map(|own| own.or(table.float_tolerance).map(|amount| amount.0));
    let has_tolerance = absolute_tolerance.is_some() || relative_tolerance.is_some();
    let mode = match table.compare {
        None | Some(CompareMode::Tokens) if has_tolerance || table.space_sensitive => {
            CompareMode::Tokens
        }
        Some(mode) if has_tolerance && !mode.compares_tokens() || table.space_sensitive => {
            let key = if table.space_sensitive { "`space_sensitive`" } else { "a float tolerance" };
            return Err(wrong("compare", &format!("{key} works only when tokens are compared"))
                .fix("remove `compare`, or set it to \"tokens\""));
        }
        None if !table.ignore_case && table.extract.is_none() => return Ok(None),
        mode => mode.unwrap_or_default(),
    };
    let CheckTable { ignore_case, space_sensitive, .. } = *table;
    Ok(Some(Comparison {
        mode,
        ignore_case,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        extract,
    }))
}
