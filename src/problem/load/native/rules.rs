//! Reads `allowed_languages`, `code_limit`, `[languages]`, `sanitize`, `[[rules]]` and `starter/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::source_rules;
use crate::problem::load::manifest;
use crate::problem::load::manifest::Manifest;
use crate::problem::workspace::settings::{ADVICE_ON_LANGUAGES, check_languages, fill_workspace};
use crate::program::language::{Language, Languages};
use crate::program::submission::{Rules, files_below};
use crate::support::error::Result;
use crate::support::settings::toml_file::{TomlFile, error_at_key};
use crate::support::text::nearest;

#[derive(Deserialize)]
struct LanguageTables {
    languages: BTreeMap<String, toml::Table>,
}

/// `root` is what `{workspace}` stands for, and `usual` are the workspace's languages.
pub fn rules(manifest: &Manifest, folder: &Path, root: &Path, usual: &Languages) -> Result<Rules> {
    let path = &folder.join(manifest::FILE_NAME);
    let code_limit = manifest.code_limit.map(|limit| limit.0);
    let mut rules = Rules {
        code_limit,
        sanitize: manifest.sanitize,
        function: manifest.function.clone(),
        ..Rules::default()
    };
    let mut languages = usual.clone();
    if !manifest.languages.is_empty() {
        check_languages(path, &manifest.languages)?;
        rules.language_tables = TomlFile::read(path)?.parse::<LanguageTables>()?.languages;
        for (id, mut table) in rules.language_tables.clone() {
            fill_workspace(&mut table, root);
            languages = languages.with(&id, table).map_err(|cause| {
                error_at_key(path, &["languages", &id], &cause.to_string()).fix(ADVICE_ON_LANGUAGES)
            })?;
        }
    }
    if let Some(ids) = &manifest.allowed_languages {
        rules.allowed = allowed(ids, path, &languages)?;
    }
    rules.languages = Some(languages);
    rules.on_source = source_rules::read(&manifest.rules, path)?;
    let starter = folder.join("starter");
    if starter.is_dir() {
        rules.starter = files_below(&starter, &[])?;
    }
    Ok(rules)
}

fn allowed(ids: &[String], path: &Path, languages: &Languages) -> Result<Vec<Arc<Language>>> {
    let wrong = |cause: &str| error_at_key(path, &["allowed_languages"], cause);
    if ids.is_empty() {
        return Err(wrong("no language is allowed").fix("name one, or remove the key to allow all"));
    }
    let known: Vec<_> = languages.iter().map(|language| language.id.as_str()).collect();
    let find = |id: &String| {
        languages.by_id(id).cloned().ok_or_else(|| {
            let named = languages.iter().find(|language| language.name.eq_ignore_ascii_case(id));
            let meant =
                named.map(|language| language.id.as_str()).or(nearest(id, known.iter().copied()));
            let meant = meant.map(|id| format!("did you mean `{id}`? ")).unwrap_or_default();
            wrong(&format!("unknown language `{id}`"))
                .fix(format!("{meant}The languages here are {}", known.join(", ")))
        })
    };
    ids.iter().map(find).collect()
}
