//! The built-in table of languages, and the changes that settings make to it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Language, LanguageDefinition, template, unversioned_name};
use crate::support::error::{Error, Result};

/// Every language that can be judged.
#[derive(Clone, Debug)]
pub struct Languages {
    /// The languages by precedence: if two have the same extension, the earlier one claims a file.
    all: Vec<Arc<Language>>,
    /// The merged table that each language was read from, by id.
    tables: BTreeMap<String, toml::Table>,
    /// Only languages up to this `fallback` rank claim files.
    highest_rank: u8,
}

impl Languages {
    /// The built-in table, with each of `changes` laid over its language key by key.
    pub fn new(changes: BTreeMap<String, toml::Table>) -> Result<Self> {
        let built_in: BTreeMap<String, toml::Table> =
            toml::from_str(include_str!("languages.toml")).map_err(Error::judge)?;
        let mut languages = Self { all: Vec::new(), tables: BTreeMap::new(), highest_rank: 0 };
        // `with` puts each language first, so the user's win an extension that two claim.
        for (id, table) in built_in.into_iter().rev().chain(changes.into_iter().rev()) {
            languages = languages.with(&id, table)?;
        }
        Ok(languages)
    }

    /// Lays `change` over one language key by key, or adds a new one, and puts that language first.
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
        table.extend(change);
        let language = read(id, table.clone())
            .map_err(|cause| Error::input(format!("[languages.{id}] {cause}")))?;
        self.all.retain(|known| known.id != id);
        self.all.insert(0, Arc::new(language));
        Ok(self)
    }

    /// Adds the languages of `other` that bring an extension which none of these claims first.
    pub fn and(mut self, other: &Self) -> Self {
        let new: Vec<_> =
            other.iter().filter(|language| self.lacks_an_extension_of(language)).cloned().collect();
        self.all.extend(new);
        self
    }

    fn lacks_an_extension_of(&self, other: &Language) -> bool {
        other.files.extensions.iter().any(|extension| {
            let mut rivals = self.iter().filter(|own| own.files.fallback <= other.files.fallback);
            !rivals.any(|own| own.files.extensions.contains(extension))
        })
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
        self.iter().filter(|language| language.files.fallback <= self.highest_rank)
    }

    /// The languages for a submission of these files: with the fallback languages in use, if it has
    /// no source in any other.
    pub fn for_files<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Cow<'_, Self> {
        let lowest_rank = files
            .into_iter()
            .flat_map(|file| self.iter().filter(move |language| language.is_source(file)))
            .map(|language| language.files.fallback)
            .min();
        match lowest_rank {
            Some(rank) if rank > self.highest_rank => {
                Cow::Owned(Self { highest_rank: rank, ..self.clone() })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The language that `program` interprets: `/usr/bin/python3.12` is Python's.
    pub fn of_interpreter(&self, program: &Path) -> Option<&Arc<Language>> {
        self.in_use().filter(|language| language.interpreted).find(|language| {
            template::tool_of(&language.commands.run)
                .is_some_and(|tool| unversioned_name(Path::new(tool)) == unversioned_name(program))
        })
    }

    /// The first extension of each language, with its dot.
    pub fn main_extensions(&self) -> Vec<String> {
        let firsts = self.iter().filter_map(|language| language.files.extensions.first());
        firsts.map(|extension| format!(".{extension}")).collect()
    }
}

fn read(id: &str, table: toml::Table) -> Result<Language> {
    let definition: LanguageDefinition = table.try_into().map_err(Error::input)?;
    definition.resolve(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(changes: &str) -> Result<Languages> {
        Languages::new(toml::from_str(changes).unwrap())
    }

    #[test]
    fn every_built_in_pattern_compiles() {
        for table in with("").unwrap().tables.into_values() {
            table.try_into::<LanguageDefinition>().unwrap().validate_patterns().unwrap();
        }
    }

    #[test]
    fn a_change_keeps_the_keys_that_it_does_not_name() {
        let languages =
            with("cpp = { flags = '-O0 -std=c++20', time_factor = 2, precompile = 'none' }")
                .unwrap();
        let cpp = languages.of_file(Path::new("A.CPP")).unwrap();
        assert_eq!(*cpp.commands.flags, ["-O0", "-std=c++20"]);
        assert_eq!((cpp.tool(), cpp.running.time_factor.0), (Some("g++"), 2.0));
        assert!(cpp.syntax.preprocessor && cpp.building.separate_compilation);
    }

    #[test]
    fn a_language_is_class_based_if_its_run_names_the_main_class() {
        let is_class_based =
            |changes, id| with(changes).unwrap().by_id(id).unwrap().syntax.class_based;
        assert!(is_class_based("", "java"));
        assert!(is_class_based("j8 = { extensions = ['java'], run = 'java {main_class}' }", "j8"));
        assert!(!is_class_based("java = { run = 'java Main' }", "java"));
        assert!(is_class_based("java = { run = 'java Main', class_based = true }", "java"));
    }

    #[test]
    fn a_capital_c_is_cpp() {
        let languages = with("").unwrap();
        assert_eq!(languages.of_file(Path::new("a.C")).unwrap().id, "cpp");
        assert_eq!(languages.of_file(Path::new("a.c")).unwrap().id, "c");
    }

    #[test]
    fn an_incomplete_language_or_an_unknown_placeholder_is_refused() {
        let error = with("'c++' = { flags = '-O0' }").unwrap_err().to_string();
        assert!(error.contains("needs `extensions`"), "{error}");
        let error =
            with("perl = { extensions = ['pl'], run = 'perl {file}' }").unwrap_err().to_string();
        assert!(error.contains("{file}") && error.contains("{entry}"), "{error}");
    }
}
