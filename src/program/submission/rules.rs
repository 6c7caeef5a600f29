//! A problem's own rules for its programs: their languages and flags, and the starter files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::source_rule::SourceRule;
use super::{Source, SourceFile, Supplied, names_of};
use crate::model::{OnlyStarter, ProgramKind, UnclearCause};
use crate::program::language::{Function, Language, Languages};
use crate::program::notebook::{read_code, script_name};
use crate::support::files::stem_of;
use crate::support::text::decode;
use crate::support::units::ByteSize;

/// A larger file is never taken for an unchanged one.
const COMPARED_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The problem's `[languages]`, as they were written.
    pub language_tables: BTreeMap<String, toml::Table>,
    /// The workspace's languages with those changes. A package has none of its own.
    pub languages: Option<Languages>,
    /// The languages that students may use. Empty allows all.
    pub allowed: Vec<Arc<Language>>,
    /// For a program's own sources together.
    pub code_limit: Option<ByteSize>,
    pub sanitize: bool,
    /// What the sources must, or must not, hold.
    pub on_source: Vec<SourceRule>,
    pub function: Option<Function>,
    /// The files that students were given.
    pub starter: Vec<SourceFile>,
}

impl Rules {
    /// The languages of this problem's submissions.
    pub fn languages<'a>(&'a self, of_workspace: &'a Languages) -> &'a Languages {
        self.languages.as_ref().unwrap_or(of_workspace)
    }

    /// A problem's reference and examples may be in any language, and of any size.
    pub(super) fn for_own_programs(&self) -> Self {
        Self { allowed: Vec::new(), code_limit: None, ..self.clone() }
    }

    /// Languages are compared by name, since a `#!` script has its interpreter's name but not its id.
    pub(super) fn allows(&self, language: &Language) -> bool {
        self.allowed.is_empty() || self.allowed.iter().any(|allowed| allowed.name == language.name)
    }

    /// Whether `file` is a source that no allowed language has a use for.
    pub(super) fn forbids(&self, file: &SourceFile, languages: &Languages) -> bool {
        languages.of_file(&file.name).is_some_and(|language| !self.allows(language))
            && !self.allowed.iter().any(|allowed| allowed.is_code(&file.name))
    }

    /// Why a program that starts from `file` is not judged.
    pub(super) fn refusal(&self, file: &SourceFile, language: &Language) -> UnclearCause {
        let kind = if language.id == "executable" {
            ProgramKind::Executable
        } else if language.files.extensions.is_empty() {
            ProgramKind::Script
        } else {
            ProgramKind::Source { language: language.name.clone() }
        };
        let allowed = self.allowed.iter().map(|allowed| allowed.name.clone()).collect();
        UnclearCause::ForbiddenLanguage { file: file.name.clone(), kind, allowed }
    }

    /// Why `source` is not judged, if it is past the limit. An executable has no code to measure.
    pub(super) fn too_much_code(&self, source: &Source) -> Option<UnclearCause> {
        let limit = self.code_limit?;
        let own = source.files.iter().filter(|file| !file.is_supplied && file.form.has_content());
        let code = own.flat_map(|file| read_code(&file.name, &file.path, COMPARED_BYTES));
        let size = ByteSize(code.map(|code| code.len() as u64).sum());
        let is_too_much = size > limit && source.language.id != "executable";
        is_too_much.then_some(UnclearCause::TooMuchCode { size, limit })
    }

    /// Whether `file` is a starter file that came back unchanged, under any name.
    pub fn is_starter(&self, file: &SourceFile) -> bool {
        is_copy(file, self.starter.iter())
    }

    /// Why these files are no work, if they are only the starter and what is handed out with it.
    pub(super) fn only_starter(
        &self,
        files: &[SourceFile],
        supplied: &Supplied,
    ) -> Option<OnlyStarter> {
        let (starter, others): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| self.is_starter(file));
        let is_handed_out = |file: &SourceFile| {
            stem_of(&file.name).eq_ignore_ascii_case("readme") || is_copy(file, supplied.all())
        };
        if starter.is_empty() || !others.into_iter().all(is_handed_out) {
            return None;
        }
        Some(OnlyStarter { files: names_of(starter) })
    }
}

/// Whether `file` is an unchanged copy of one of the `originals`.
fn is_copy<'a>(file: &SourceFile, originals: impl Iterator<Item = &'a SourceFile>) -> bool {
    let originals: Vec<_> = originals.collect();
    if originals.is_empty() {
        return false;
    }
    // A student with a handout may work in starter/ itself, and then has no copy to compare.
    if let Ok(real_path) = file.path.canonicalize()
        && originals.iter().any(|original| original.path == real_path)
    {
        return false;
    }
    let Some(text) = normalized_text(file) else { return false };
    originals.iter().any(|original| normalized_text(original).as_ref() == Some(&text))
}

/// A file's text, less what an editor may change by itself: the encoding, line ends and trailing
/// space. `None` if the file is unreadable or too large.
fn normalized_text(file: &SourceFile) -> Option<String> {
    let bytes = read_code(&script_name(&file.name), &file.path, COMPARED_BYTES).ok()?;
    if bytes.len() as u64 >= COMPARED_BYTES {
        return None;
    }
    let text = decode(&bytes);
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    Some(lines.join("\n"))
}
