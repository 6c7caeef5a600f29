//! The parts of the format that ojudge does not carry out.

use std::path::Path;

use serde_json::Value;

use crate::problem::Check;
use crate::problem::import::config::{self, LARGEST_CONFIG, quoted};
use crate::problem::import::draft::Draft;
use crate::problem::load::programs::is_document;
use crate::support::files::is_junk;
use crate::support::files::walk::Walk;

/// The folders whose files bear on every submission's verdict.
const JUDGING_FOLDERS: [&str; 3] = ["output_validator", "output_validators", "include"];

/// Whether `path` is, or holds, more than a `.gitkeep` or a README.
pub fn has_content(path: &Path) -> bool {
    let is_content = |file: &Path| !is_document(file) && !file.file_name().is_some_and(is_junk);
    path.is_file() || Walk::new(path).follow_links().readable_files().any(|file| is_content(&file))
}

/// `ini` is DOMjudge's file.
pub fn note_all(draft: &mut Draft, ini: &Path, constants: &Value) {
    note_constants(draft, constants);
    let text = draft.confine(ini).and_then(|()| config::read_text(ini, LARGEST_CONFIG));
    // DOMjudge's exports name a package's own validator by these keys too.
    let has_validator = !matches!(draft.problem.check, Check::Compare(_));
    for (key, value) in text.unwrap_or_default().lines().filter_map(|line| line.split_once('=')) {
        let key = key.trim();
        let value = value.trim_matches([' ', '"', '\'']);
        if key.starts_with("special_") && !value.is_empty() && !has_validator {
            draft.cannot_do(ini, format!("{} is not supported", quoted(key)));
        }
    }
    let validator = draft.root().join("static_validator");
    if has_content(&validator) {
        draft
            .cannot_do(&validator, "is not supported: sources are not checked, and earn no points");
    }
    for name in ["invalid_input", "invalid_output", "valid_output"] {
        let folder = draft.root().join("data").join(name);
        if folder.is_dir() {
            draft.skip_in_verify(&folder, "not run: tests of the validators are not supported");
        }
    }
}

/// A `{{name}}` is not filled in, so no program that has one can be used.
fn note_constants(draft: &mut Draft, constants: &Value) {
    let Some(constants) = constants.as_object().filter(|constants| !constants.is_empty()) else {
        return;
    };
    let openings: Vec<_> = constants.keys().map(|name| format!("{{{{{name}")).collect();
    let has_constant = |file: &Path| {
        let text = config::read_text(file, LARGEST_CONFIG).unwrap_or_default();
        openings.iter().any(|opening| text.contains(opening))
    };
    let uses_constant =
        |path: &Path| Walk::new(path).readable_files().any(|file| has_constant(&file));

    let root = draft.root();
    let data = Walk::new(root.join("data")).readable_files();
    let settings = data.filter(|file| file.extension() == Some("yaml".as_ref()));
    for path in settings.chain(JUDGING_FOLDERS.map(|name| root.join(name))) {
        if uses_constant(&path) {
            draft.cannot_do(&path, "`constants` are not supported: a {{name}} stays as it is");
        }
    }

    let authoring = &mut draft.problem.authoring;
    let mut unusable: Vec<_> =
        authoring.validators.extract_if(.., |path| uses_constant(path)).collect();
    if let Ok(examples) = &mut authoring.examples {
        let with_constant = examples.extract_if(.., |example| uses_constant(&example.path));
        unusable.extend(with_constant.map(|example| example.path));
    }
    for path in unusable {
        draft.skip_in_verify(&path, "not run: `constants` are not supported");
    }
}
