//! Students' ids, which spreadsheets and file systems respell.

use unicode_normalization::UnicodeNormalization;

/// An id in the form for comparing, which ignores letter case, the zeros that a spreadsheet drops,
/// full-width digits, and the way that macOS spells accents.
pub fn normalize_id(id: &str) -> String {
    id.trim().nfkc().skip_while(|&c| c == '0').flat_map(char::to_lowercase).collect()
}

/// The id in a cell, less a spreadsheet's ways of keeping digits as text (`="007"`, `'007`) and of
/// showing them as a number (`7.0`).
pub fn id_in_cell(cell: &str) -> &str {
    let id = cell.strip_prefix("=\"").and_then(|id| id.strip_suffix('"')).unwrap_or(cell);
    [id.strip_prefix('\''), id.strip_suffix(".0"), id.strip_suffix(".00")]
        .into_iter()
        .flatten()
        .find(|bare| bare.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or(id)
}
