//! Finds a problem's statement. Only known names are taken, since packages keep their tutorials
//! and solution slides in the same folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::problem::Problem;
use crate::support::error::{AtPath, Result};
use crate::support::files::walk::Walk;
use crate::support::files::{children, is_junk, name_of, read_start, stem_of};
use crate::support::text::decode;

const FOLDERS: [&str; 3] = ["statement", "statements", "problem_statement"];
/// Kattis's folder of files for the contestants.
const ATTACHMENTS: &str = "attachments";
const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "css"];
/// So much of a statement is searched for the names of its pictures.
const SEARCHED_BYTES: u64 = 4 << 20;

/// The statement in each language, the pictures that it names, and any attachments; all relative
/// to the problem's folder.
pub fn files(problem: &Problem) -> Result<BTreeSet<PathBuf>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let language = "([._-][a-z]{2}([_-][a-z]{2})?)?";
        let kinds = "md|txt|rst|html|tex|pdf|docx|odt";
        Regex::new(&format!(r"^(statement|problem){language}\.({kinds})$")).unwrap()
    });
    let top = &problem.folders.root;
    if !top.is_dir() {
        return Ok(BTreeSet::new());
    }
    let mut candidates = children(top)?;
    candidates.extend(FOLDERS.iter().flat_map(|name| below(&top.join(name))));
    candidates.retain(|path| path.is_file() && NAME.is_match(&name_of(path).to_lowercase()));
    let mut found = BTreeSet::new();
    if problem.origin.is_package {
        found.extend(below(&top.join(ATTACHMENTS)));
    }
    for statement in candidates {
        let text = decode(&read_start(&statement, SEARCHED_BYTES).at(&statement)?);
        let folder = statement.parent().unwrap_or(top);
        found.extend(below(folder).filter(|path| is_picture(path) && names(&text, folder, path)));
        found.insert(statement);
    }
    Ok(found.iter().filter_map(|path| Some(path.strip_prefix(top).ok()?.to_owned())).collect())
}

fn is_picture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    PICTURES.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether the `text` of a statement in `folder` names the file at `path`.
fn names(text: &str, folder: &Path, path: &Path) -> bool {
    let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    let continues_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    if text.match_indices(&*name).any(|(at, _)| !text[..at].ends_with(continues_name)) {
        return true;
    }
    // TeX may leave out the extension.
    path.parent() == Some(folder) && text.contains(&format!("{{{}}}", stem_of(path)))
}

fn below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    Walk::new(folder).readable_files().filter(|file| !is_junk(name_of(file)))
}
