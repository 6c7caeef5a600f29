//! The built-in table of languages, and the changes that settings make to it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Language, NamedPath, family, template};
use crate::support::error::{Error, Result};

/// Every language that can be judged.
#[derive(Clone, Debug)]
pub struct Languages {
    all: Vec<Arc<Language>>,
    /// What each was read from, by id.
    tables: BTreeMap<String, toml::Table>,
    /// The languages up to this [`Language::fallback`] claim files.
    fallback: u8,
}

impl Languages {
    /// The built-in table, with each of `changes` laid over its language key by key.
    pub fn new(changes: BTreeMap<String, toml::Table>) -> Result<Self> {
        let built_in: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("languages.toml")).map_err(Error::judge)?;
        // The later ones come first, so the user's win an extension that two languages claim.
        let mut tables = built_in.into_iter().rev().chain(changes.into_iter().rev());
        let none = Self { all: Vec::new(), tables: BTreeMap::new(), fallback: 0 };
        tables.try_fold(none, |all, (id, table)| all.with(&id, table))
    }

    /// With `change` laid over one language key by key, or with a new one. It comes first.
    pub fn with(mut self, id: &str, change: toml::Table) -> Result<Self> {
        let table = self.tables.entry(id.to_owned()).or_default();
        // Settings that define a language in full take nothing from a fallback of the same id.
        if table.contains_key("fallback")
            && change.contains_key("extensions")
            && change.contains_key("run")
        {
            table.clear();
        }
        // Whoever spells out a command has said which flags it takes.
        if change.get("build").is_some_and(|build| !build.to_string().contains("{flags}")) {
            table.remove("flags");
        }
        if change.contains_key("head_start") || change.contains_key("precompile") {
            table.retain(|key, _| !matches!(key, "head_start" | "precompile"));
        }
        table.extend(change);
        let in_table = |cause| Error::input(format!("[languages.{id}] {cause}"));
        let language = read(id, table.clone()).map_err(in_table)?;
        self.all.retain(|it| it.id != id);
        self.all.insert(0, Arc::new(language));
        Ok(self)
    }

    /// With those of `other` that have an extension that none of these has.
    pub fn and(mut self, other: &Self) -> Self {
        let is_new = |it: &&Arc<Language>| {
            it.extensions.iter().any(|end| {
                self.iter().all(|own| own.fallback > it.fallback || !own.extensions.contains(end))
            })
        };
        let new: Vec<_> = other.iter().filter(is_new).cloned().collect();
        self.all.extend(new);
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.iter()
    }

    pub fn by_id(&self, id: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.id == id)
    }

    pub fn of_file(&self, file: &Path) -> Option<&Arc<Language>> {
        self.in_use().find(|language| language.is_source(file))
    }

    fn in_use(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.iter().filter(|language| language.fallback <= self.fallback)
    }

    /// For a submission of these files. They are owned only if it needs a fallback language.
    pub fn for_files<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Cow<'_, Self> {
        let claims = |file| self.iter().filter(move |it| it.is_source(file)).map(|it| it.fallback);
        match files.into_iter().flat_map(claims).min() {
            Some(fallback) if fallback > self.fallback => {
                Cow::Owned(Self { fallback, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The language that `program` interprets: `/usr/bin/python3.12` is Python's.
    pub fn of_interpreter(&self, program: &Path) -> Option<&Arc<Language>> {
        self.in_use().filter(|language| language.interpreted).find(|language| {
            template::tool_of(&language.run)
                .is_some_and(|tool| family(Path::new(tool)) == family(program))
        })
    }

    /// `.c, .cpp, ...`, for a message.
    pub fn extension_list(&self) -> String {
        let firsts = self.iter().filter_map(|language| language.extensions.first());
        firsts.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
    }
}

fn read(id: &str, table: toml::Table) -> Result<Language> {
    let mut language: Language = table.try_into().map_err(Error::input)?;
    language.id = id.to_owned();
    if language.name.is_empty() {
        language.name = id.to_owned();
    }
    for extension in language.extensions.iter_mut().chain(&mut language.companions) {
        *extension = extension.trim_start_matches('.').to_owned();
    }
    // The program's working folder is not the one that it was built in.
    if let Some(program) = language.run.0.first_mut()
        && let Some(built) = program.strip_prefix("./")
    {
        *program = format!("{{dir}}/{built}");
    }
    let arguments = [language.build.get(1..), language.run.get(1..), Some(&language.flags)];
    language.paths =
        arguments.into_iter().flatten().flat_map(NamedPath::in_arguments).collect::<Vec<_>>();
    language.interpreted |= language.build.is_empty();
    language.validate().map(|()| language)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(changes: &str) -> Result<Languages> {
        Languages::new(toml::from_str(changes).unwrap())
    }

    #[test]
    fn every_built_in_pattern_compiles() {
        for language in with("").unwrap().iter() {
            for pattern in language.patterns() {
                pattern.validate().unwrap();
            }
        }
    }

    #[test]
    fn a_change_keeps_the_keys_that_it_does_not_name() {
        let languages =
            with("cpp = { flags = '-O0 -std=c++20', time_factor = 2, head_start = 'none' }")
                .unwrap();
        let cpp = languages.of_file(Path::new("A.CPP")).unwrap();
        assert_eq!(*cpp.flags, ["-O0", "-std=c++20"]);
        assert_eq!((cpp.tool(), cpp.time_factor.0), (Some("g++"), 2.0));
    }

    #[test]
    fn a_capital_c_is_cpp() {
        let languages = with("").unwrap();
        assert_eq!(languages.of_file(Path::new("a.C")).unwrap().id, "cpp");
        assert_eq!(languages.of_file(Path::new("a.c")).unwrap().id, "c");
    }

    #[test]
    fn an_incomplete_language_or_an_unknown_placeholder_is_refused() {
        assert!(
            with("'c++' = { flags = '-O0' }")
                .unwrap_err()
                .to_string()
                .contains("needs `extensions`")
        );
        let error =
            with("perl = { extensions = ['pl'], run = 'perl {file}' }").unwrap_err().to_string();
        assert!(error.contains("{file}") && error.contains("{entry}"), "{error}");
    }
}
