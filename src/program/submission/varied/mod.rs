//! The variations that change a program's files or flags. Each is built only if a trial needs it.

mod encoding;
mod flags;
mod letter_case;
mod outside;
mod restore;
mod top_level;

use super::{Source, SourceFile};
use crate::model::Variation;
use crate::program::language::Language;
use crate::program::language::surroundings::Reach;
use crate::program::notebook::read_code;

/// A larger source is not varied.
const LARGEST_SOURCE: u64 = 4 << 20;

/// One of the author's files of code.
struct Code<'a> {
    file: &'a SourceFile,
    language: &'a Language,
    content: Vec<u8>,
}

impl Source {
    /// The ways to make the program under `variation`, in the order in which they are tried. A way
    /// is left out if it would give the same program, as it must once it has been taken.
    pub fn varied(&self, variation: Variation) -> Vec<Self> {
        let ways = match variation {
            Variation::BuiltAsHandedIn => vec![
                restore::with_emptied_products(self),
                restore::made_by_timestamps(self),
                outside::among_outside_files(self, Reach::Build),
            ],
            Variation::AsHandedIn => vec![
                restore::with_left_out_data(self),
                restore::without_passive_files(self),
                outside::among_outside_files(self, Reach::BuildAndRuns),
            ],
            Variation::WithTrialInputs => vec![restore::with_trial_inputs(self)],
            Variation::WithForbiddenFiles => {
                vec![restore::with_libraries(self), restore::with_forbidden_sources(self)]
            }
            Variation::WithoutSlip => vec![
                flags::with_online_judge(self),
                letter_case::with_true_names(self),
                top_level::without_top_level_code(self),
            ],
            Variation::OtherUnsetValues => vec![
                flags::with_unset_variables_filled(self, "zero"),
                flags::with_unset_variables_filled(self, "pattern"),
                flags::without_optimisation(self),
            ],
            Variation::SourcesInUtf8 => vec![encoding::in_utf8(self)],
            Variation::OtherEncoding => vec![encoding::in_other_encoding(self)],
            _ => Vec::new(),
        };
        ways.into_iter().flatten().collect()
    }

    /// The author's code as it would be built, without the files that cannot be read whole.
    fn own_code(&self) -> impl Iterator<Item = Code<'_>> {
        self.files.iter().filter(|file| !file.is_supplied).filter_map(|file| {
            let in_project = self.language.project.iter().flat_map(|toolset| &toolset.languages);
            let language =
                in_project.chain([&self.language]).find(|used| used.is_code(&file.name))?;
            let content = match self.edits.get(&file.name) {
                Some(edited) => edited.clone(),
                None => read_code(&file.name, &file.path, LARGEST_SOURCE).ok()?,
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
