//! The parts of a file's name in a download. Names are text, with `/` between their parts.

use crate::support::text::{first_few, visible};

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name without its folders.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name without its folders and its extension; `.tar.gz` is one extension.
pub fn stem(path: &str) -> &str {
    let name = last_part(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// The folders on the way to a file, outermost first: `a` and `a/b` for `a/b/c.py`.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// Whether the name ends in a dot and one of these extensions, in any letter case. A file that is
/// called just `.zip` counts, although it has no extension as a `Path`.
pub fn name_ends_in(path: &str, extensions: &[&str]) -> bool {
    let found = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
}

pub fn is_zip(path: &str) -> bool {
    name_ends_in(path, &["zip"])
}

/// The first few names, escaped for a message.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    first_few(names.into_iter().map(|name| visible(name.as_ref().as_bytes())))
}
