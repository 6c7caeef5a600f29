//! A problem's own rules for its programs: their languages and flags, and the starter files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::SourceFile;
use crate::program::language::{Language, Languages};
use crate::support::files::{read_start, stem_of};
use crate::support::text::{decode, display_path, first_few};

/// A larger file is never taken for an unchanged one.
const COMPARED_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Its `[languages]`, as they were written.
    pub language_tables: BTreeMap<String, toml::Table>,
    /// The workspace's languages with those changes. A package has none of its own.
    pub languages: Option<Languages>,
    /// Those that students may use. Empty allows all.
    pub allowed: Vec<Arc<Language>>,
    pub sanitize: bool,
    /// The files that students were given.
    pub starter: Vec<SourceFile>,
}

impl Rules {
    /// The languages of this problem's submissions.
    pub fn languages<'a>(&'a self, of_workspace: &'a Languages) -> &'a Languages {
        self.languages.as_ref().unwrap_or(of_workspace)
    }

    /// A problem's reference and examples may be in any language.
    pub(super) fn for_own_programs(&self) -> Self {
        Self { allowed: Vec::new(), ..self.clone() }
    }

    /// A `#!` script goes by the language of its interpreter, whose name it keeps.
    pub(super) fn allows(&self, language: &Language) -> bool {
        self.allowed.is_empty() || self.allowed.iter().any(|it| it.name == language.name)
    }

    /// Whether it is a source that no allowed language has a use for.
    pub(super) fn forbids(&self, file: &SourceFile, languages: &Languages) -> bool {
        languages.of_file(&file.name).is_some_and(|its| !self.allows(its))
            && !self.allowed.iter().any(|language| language.is_code(&file.name))
    }

    /// Why a program that starts from `file` is not judged.
    pub(super) fn refusal(&self, file: &SourceFile, language: &Language) -> String {
        let what = match language.id.as_str() {
            "executable" => "an executable".to_owned(),
            _ if language.files.extensions.is_empty() => "a script".to_owned(),
            _ => format!("in {}", language.name),
        };
        let allowed: Vec<_> = self.allowed.iter().map(|it| it.name.as_str()).collect();
        let (name, allowed) = (display_path(&file.name), allowed.join(" or "));
        format!("{name} is {what}, but this problem allows only {allowed}")
    }

    /// Whether it is a starter file that came back unchanged, under any name.
    pub fn is_starter(&self, file: &SourceFile) -> bool {
        is_copy(file, self.starter.iter())
    }

    /// Why these files are no work, if they are all starter. `supplied` are handed out with it.
    pub(super) fn all_starter<'a>(
        &self,
        files: &[SourceFile],
        supplied: impl Iterator<Item = &'a SourceFile>,
    ) -> Option<String> {
        let starter: Vec<_> = files.iter().filter(|file| self.is_starter(file)).collect();
        let supplied: Vec<_> = supplied.collect();
        let is_work = |file: &SourceFile| {
            !starter.contains(&file)
                && !stem_of(&file.name).eq_ignore_ascii_case("readme")
                && !is_copy(file, supplied.iter().copied())
        };
        (!starter.is_empty() && !files.iter().any(is_work)).then(|| {
            let names = first_few(starter.iter().map(|file| display_path(&file.name)));
            format!("only the starter came back, unchanged: {names}")
        })
    }
}

/// An editor may change line ends and the encoding by itself, but not the indentation.
fn is_copy<'a>(file: &SourceFile, originals: impl Iterator<Item = &'a SourceFile>) -> bool {
    let text = |file: &SourceFile| {
        let bytes = read_start(&file.path, COMPARED_BYTES).ok()?;
        let text = ((bytes.len() as u64) < COMPARED_BYTES).then(|| decode(&bytes))?;
        Some(text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"))
    };
    let originals: Vec<_> = originals.collect();
    // A student with a handout may work in starter/ itself.
    let is_other_file = || {
        let real = file.path.canonicalize().ok();
        originals.iter().all(|it| Some(&it.path) != real.as_ref())
    };
    !originals.is_empty()
        && is_other_file()
        && text(file).is_some_and(|own| originals.iter().any(|it| text(it).as_ref() == Some(&own)))
}
