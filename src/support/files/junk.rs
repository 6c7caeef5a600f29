//! Tells by its name whether a file or folder is nobody's work.

use std::ffi::OsStr;
use std::path::Path;

/// The names in these lists are in lower case.
const METADATA_NAMES: [&str; 4] = ["__macosx", ".ds_store", "thumbs.db", "desktop.ini"];
const GENERATED_NAMES: [&str; 6] =
    ["__pycache__", "node_modules", "venv", "site-packages", "cmakefiles", "lost+found"];
const BACKUP_EXTENSIONS: [&str; 8] = ["bak", "backup", "old", "orig", "rej", "save", "swo", "swp"];

/// Why a file or folder is nobody's work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Junk {
    /// Left by an archiver or a file manager.
    Metadata,
    /// Left by an editor, an interpreter or a build tool.
    Generated,
    /// Any other name that starts with a dot.
    Hidden,
}

pub fn junk(name: impl AsRef<OsStr>) -> Option<Junk> {
    let name = name.as_ref().to_string_lossy().to_ascii_lowercase();
    let name = name.as_str();
    if name == "." || name == ".." {
        return None;
    }
    if METADATA_NAMES.contains(&name) || name.starts_with("._") {
        return Some(Junk::Metadata);
    }
    let is_from_editor = name.ends_with('~') || name.starts_with("tempcoderunnerfile.");
    if GENERATED_NAMES.contains(&name) || is_from_editor {
        return Some(Junk::Generated);
    }
    name.starts_with('.').then_some(Junk::Hidden)
}

pub fn is_junk(name: impl AsRef<OsStr>) -> bool {
    junk(name).is_some()
}

/// Whether the file is named as editors, `patch` and people name an earlier version.
pub fn is_backup(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.to_string_lossy().ends_with(['~', '#'])
        || BACKUP_EXTENSIONS.iter().any(|backup| extension.eq_ignore_ascii_case(backup))
}

/// The file that marks a folder of an audit's proposals.
pub const AUDIT_MARK: &str = ".ojudge-audit";

/// Such a folder may lie among a problem's cases or a class's work, and is part of neither.
pub fn is_audit_folder(path: &Path) -> bool {
    path.join(AUDIT_MARK).exists()
}
