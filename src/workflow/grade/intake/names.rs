//! The parts of a file's name.

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's name without its folders and its extension; `.tar.gz` is one extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// Whether the name ends in one of these extensions, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
}

pub fn is_zip(path: &str) -> bool {
    has_extension(path, &["zip"])
}
