//! The variations that change a program's files or flags. Each is built only if a trial needs it.

mod encoding;
mod flags;
mod letter_case;
mod restore;
mod top_level;

use super::{Source, SourceFile};
use crate::model::Variation;
use crate::program::language::Language;
use crate::support::files::read_start;

/// A larger source is not varied.
const LARGEST_SOURCE: u64 = 4 << 20;

/// One of the author's files of code.
struct Code<'a> {
    file: &'a SourceFile,
    language: &'a Language,
    content: Vec<u8>,
}

impl Source {
    /// The program under `variation`. `None` if it would be the same program, as it must be once
    /// the variation has been made.
    pub fn varied(&self, variation: Variation) -> Option<Self> {
        match variation {
            Variation::OnlineJudge => flags::with_online_judge(self),
            Variation::UnsetAsZero => flags::with_unset_variables_filled(self, "zero"),
            Variation::UnsetAsPattern => flags::with_unset_variables_filled(self, "pattern"),
            Variation::WithoutOptimisation => flags::without_optimisation(self),
            Variation::SourcesInUtf8 => encoding::in_utf8(self),
            Variation::OtherEncoding => encoding::in_other_encoding(self),
            Variation::TrueLetterCase => letter_case::with_true_names(self),
            Variation::WithoutTopLevelCode => top_level::without_top_level_code(self),
            Variation::WithLeftOutData => restore::with_left_out_data(self),
            Variation::WithTrialInputs => restore::with_trial_inputs(self),
            Variation::WithoutPassiveFiles => restore::without_passive_files(self),
            Variation::WithEmptiedProducts => restore::with_emptied_products(self),
            Variation::MadeByTimestamps => restore::made_by_timestamps(self),
            Variation::WithLibraries => restore::with_libraries(self),
            Variation::WithForbiddenSources => restore::with_forbidden_sources(self),
            _ => None,
        }
    }

    /// The author's code as it would be built, without the files that cannot be read whole.
    fn own_code(&self) -> impl Iterator<Item = Code<'_>> {
        self.files.iter().filter(|file| !file.is_supplied).filter_map(|file| {
            let in_project = self.language.project.iter().flat_map(|toolset| &toolset.languages);
            let language =
                in_project.chain([&self.language]).find(|used| used.is_code(&file.name))?;
            let content = match self.edits.get(&file.name) {
                Some(edited) => edited.clone(),
                None => read_start(&file.path, LARGEST_SOURCE).ok()?,
            };
            ((content.len() as u64) < LARGEST_SOURCE).then_some(Code { file, language, content })
        })
    }

    fn edit(&mut self, file: &SourceFile, content: Vec<u8>) {
        self.edits.insert(file.name.clone(), content);
    }

    fn unless_same_as(self, original: &Self) -> Option<Self> {
        if self.edits == original.edits { None } else { Some(self) }
    }
}
