//! Guesses what a misspelled name was meant to be.

/// The Jaro similarity above which a name is worth suggesting.
const LEAST_SIMILARITY: f64 = 0.7;

/// The candidate most like `typed`, if any is like it at all.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored =
        candidates.into_iter().map(|name| (strsim::jaro(&typed, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score > LEAST_SIMILARITY)
        .max_by(|(one, _), (other, _)| one.total_cmp(other))
        .map(|(_, name)| name)
}
