//! The variations that undo a choice of `kept.rs`, in case that choice made the program fail.

use std::path::Path;
use std::sync::Arc;

use crate::model::DoubtCause;
use crate::program::language::sanitizer;
use crate::program::submission::kept::LeftOut;
use crate::program::submission::project::is_makefile;
use crate::program::submission::scan::text_of;
use crate::program::submission::{Form, Need, Source, SourceFile, has_extension, names_of};
use crate::support::files::name_of;

const LIBRARY_EXTENSIONS: [&str; 4] = ["o", "a", "so", "class"];
/// Before a build's command, these words let `make` go by timestamps.
const BY_TIMESTAMPS: [&str; 2] = ["env", "MAKEFLAGS="];

pub fn with_left_out_data(source: &Source) -> Option<Source> {
    let for_suites = source.for_suites.as_ref().and_then(|whole| with_left_out_data(whole));
    let LeftOut { data, scripts_folder, .. } = &source.left_out;
    if data.is_empty() && scripts_folder.is_none() && for_suites.is_none() {
        return None;
    }
    let mut varied = with_more_data(source, data.clone());
    varied.left_out.data.clear();
    varied.left_out.scripts_folder = None;
    if let Some(folder) = scripts_folder {
        varied = moved_into(folder, varied);
    }
    varied.for_suites = for_suites.map(Box::new).or(varied.for_suites);
    Some(varied)
}

/// Puts a script back into its folder, from where it finds `../data`. Its data is then there too.
fn moved_into(folder: &Path, mut source: Source) -> Source {
    let moved = |file: &SourceFile| SourceFile { name: folder.join(&file.name), ..file.clone() };
    source.files = source.files.iter().map(moved).collect();
    with_more_data(&source, source.data.iter().map(moved).collect())
}

pub fn with_trial_inputs(source: &Source) -> Option<Source> {
    let LeftOut { data, trial_inputs, .. } = &source.left_out;
    if trial_inputs.is_empty() {
        return None;
    }
    let mut varied = with_more_data(source, [&data[..], trial_inputs].concat());
    varied.left_out.data.clear();
    varied.left_out.trial_inputs.clear();
    Some(varied)
}

/// A makefile may remove its old products first, and fail if they are not there.
pub fn with_emptied_products(source: &Source) -> Option<Source> {
    if source.left_out.products.is_empty() || !is_built_as_project(source) {
        return None;
    }
    let emptied = |product: &SourceFile| SourceFile { form: Form::Emptied, ..product.clone() };
    let mut varied = with_more_data(source, source.left_out.products.iter().map(emptied).collect());
    varied.left_out.products.clear();
    Some(varied)
}

/// With the compiled code of which no source was handed in.
pub fn with_libraries(source: &Source) -> Option<Source> {
    let mut libraries = source.left_out.products.clone();
    libraries.retain(|product| {
        let has_source = source.files.iter().any(|file| is_source_of(file, product));
        has_extension(&product.name, &LIBRARY_EXTENSIONS) && !has_source
    });
    if libraries.is_empty() {
        return None;
    }
    let premise = DoubtCause::NeedsCompiledFiles { files: names_of(&libraries) };
    let mut varied = with_more_data(source, libraries.clone());
    varied.left_out.products.retain(|product| !libraries.contains(product));
    varied.premise = Some(premise);
    Some(varied)
}

pub fn with_forbidden_sources(source: &Source) -> Option<Source> {
    if source.left_out.forbidden.is_empty() {
        return None;
    }
    let mut varied = with_more_data(source, source.left_out.forbidden.clone());
    varied.left_out.forbidden.clear();
    varied.data.retain(|file| file.form != Form::BuildOnly);
    let files = names_of(&source.left_out.forbidden);
    varied.premise = Some(DoubtCause::NeedsForbiddenSources { files });
    Some(varied)
}

/// A program or a build may make a folder or a hidden file itself, and fail if that is there.
pub fn without_passive_files(source: &Source) -> Option<Source> {
    let is_own_passive = |file: &SourceFile| file.is_passive() && !file.is_supplied;
    if source.data.iter().all(|file| !is_own_passive(file) || file.is_tool_setting()) {
        return None;
    }
    let mut varied = source.clone();
    varied.data.retain(|file| !is_own_passive(file));
    Some(varied)
}

/// `make -B` also runs the rule that makes a folder, which fails if the folder is there.
pub fn made_by_timestamps(source: &Source) -> Option<Source> {
    let build = &source.language.commands.build;
    let start = if source.language.is_sanitized { sanitizer::WRAPPER_LENGTH } else { 0 };
    if !is_built_as_project(source) || build[start..].starts_with(&BY_TIMESTAMPS.map(String::from))
    {
        return None;
    }
    let mut makefiles = source.files.iter().filter(|file| is_makefile(&file.name));
    if !makefiles.any(|file| text_of(file).replace("mkdir -p", "").contains("mkdir")) {
        return None;
    }
    let mut varied = source.clone();
    let commands = &mut Arc::make_mut(&mut varied.language).commands;
    commands.build.0.splice(start..start, BY_TIMESTAMPS.map(String::from));
    // An old copy of the program would now pass for a new one.
    if let Some(program) = commands.run.first() {
        let program = program.trim_start_matches("./");
        varied.files.retain(|file| file.is_supplied || file.name != *program);
    }
    Some(varied)
}

fn is_built_as_project(source: &Source) -> bool {
    source.language.runs_in_copy() && !source.language.commands.build.is_empty()
}

/// With `files` for the build and for each run. The caller strikes them from `left_out`, whose
/// other files a build that fails may yet need.
fn with_more_data(source: &Source, files: Vec<SourceFile>) -> Source {
    let mut varied = source.clone();
    for file in files {
        let mut taken = source.files.iter().chain(&source.data);
        let is_in_way = |other: &SourceFile| {
            !matches!(other.form, Form::Folder | Form::BuildOnly) && other.clashes_with(&file)
        };
        if !taken.any(is_in_way) {
            varied.data.push(SourceFile { need: Need::Included, ..file });
        }
    }
    varied
}

/// Whether `product` is named as one that is compiled from `file`. A header is no source.
fn is_source_of(file: &SourceFile, product: &SourceFile) -> bool {
    let product_name = name_of(&product.name);
    // The class `Outer$Inner` is compiled from `Outer.java`.
    let stem = product_name.split(['.', '$']).next().unwrap_or_default();
    file.name.file_stem().is_some_and(|own| own == stem)
        && !has_extension(&file.name, &["h", "hpp"])
}
