//! The variation that puts a project back among the files that lay outside its folder.

use std::path::Path;
use std::sync::Arc;

use crate::program::language::surroundings::{FOLDER, Reach, Surroundings};
use crate::program::submission::scan::{is_named_in, text_of};
use crate::program::submission::{Need, Source, SourceFile};

/// A makefile may compile `../lib/util.c`, and a script may import from there.
pub fn among_outside_files(source: &Source, reach: Reach) -> Option<Source> {
    let has_build = !source.language.commands.build.is_empty();
    if !source.language.runs_in_copy() || (reach == Reach::Build && !has_build) {
        return None;
    }
    if !may_use_outside_files(source) {
        return None;
    }
    let mut varied = source.clone();
    for file in std::mem::take(&mut varied.left_out.outside) {
        let name = Path::new(FOLDER).join(file.name.strip_prefix("..").ok()?);
        varied.data.push(SourceFile { name, need: Need::Included, ..file });
    }
    let place = Path::new(FOLDER).join(&source.left_out.project_folder);
    varied.data.push(SourceFile { need: Need::Included, ..SourceFile::folder(&place) });
    let toolset = Arc::make_mut(&mut varied.language).project.as_mut()?;
    toolset.surroundings = Some(Surroundings { place, reach });
    Some(varied)
}

/// Saves the trial for the many projects that only have a report beside their folder.
fn may_use_outside_files(source: &Source) -> bool {
    let outside = &source.left_out.outside;
    if outside.is_empty() {
        return false;
    }
    let own_files = source.files.iter().filter(|file| !file.is_supplied);
    own_files.map(text_of).any(|text| outside.iter().any(|file| is_named_in(&text, &file.name)))
}
