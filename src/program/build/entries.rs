//! Finds and stores builds in the cache, by their recipe and the headers that they read.
//!
//! Which headers a build reads is known only afterwards, from gcc's list. So that list is kept
//! under the recipe's key, and the build under a key that adds the content of the listed files.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::context::Context;
use super::failure::NotBuilt;
use super::recipe::Recipe;
use crate::program::cache::Draft;
use crate::program::language::Language;
use crate::support::digest::{Digest, Hasher};

/// The kind of cache entry that holds a built program.
pub const BUILDS: &str = "builds";
/// By a recipe's key: the headers that its last build read.
const HEADER_LISTS: &str = "headers";

const LOCAL_HEADERS: &str = "/usr/local/include";

pub fn find(context: &Context, kind: &str, recipe: &Recipe) -> Option<PathBuf> {
    context.cache.find(kind, key_with_last_headers(context, recipe)?)
}

/// The recipe's key, joined with the present content of the headers that it read last time.
/// `None` if the language has headers and the recipe was never built.
pub fn key_with_last_headers(context: &Context, recipe: &Recipe) -> Option<Digest> {
    if !recipe.language.syntax.preprocessor {
        return Some(recipe.key);
    }
    let headers = context.cache.recall(HEADER_LISTS, recipe.key)?;
    Some(key_with(context, recipe, &headers))
}

fn key_with(context: &Context, recipe: &Recipe, headers: &BTreeSet<PathBuf>) -> Digest {
    Hasher::new().digest(recipe.key).digest(context.libraries.content_digest(headers)).finish()
}

/// Puts a build where [`find`] will look, and gives its folder.
pub fn store(
    context: &Context,
    draft: Draft,
    recipe: &Recipe,
    header_list: Option<&str>,
) -> Result<PathBuf, NotBuilt> {
    let language = &recipe.language;
    let mut key = recipe.key;
    let mut read = context.libraries.roots(language);
    if language.syntax.preprocessor {
        let headers = match header_list {
            Some(list) => listed_headers(context, language, list),
            None => context.libraries.header_folders(language),
        };
        context.cache.remember(HEADER_LISTS, recipe.key, &headers);
        key = key_with(context, recipe, &headers);
        read.extend(headers);
    }
    // A file that changed meanwhile may have been read in either state, so this build gets a key
    // that no later run will look for.
    if context.libraries.have_changed(&read) {
        key = Hasher::new().digest(key).path(draft.folder()).finish();
    }
    Ok(draft.finish(key)?)
}

/// Makes whole folders count for the recipe's key: the error may be about a header not yet there.
pub fn note_compile_error(context: &Context, recipe: &Recipe) {
    if !recipe.language.syntax.preprocessor {
        return;
    }
    let mut headers: BTreeSet<PathBuf> =
        context.cache.recall(HEADER_LISTS, recipe.key).unwrap_or_default();
    headers.extend(context.libraries.header_folders(&recipe.language));
    headers.insert(LOCAL_HEADERS.into());
    context.cache.remember(HEADER_LISTS, recipe.key, &headers);
}

/// The headers in gcc's list, and the paths that would be read in their place if they existed.
fn listed_headers(context: &Context, language: &Language, list: &str) -> BTreeSet<PathBuf> {
    let folders = context.libraries.header_folders(language);
    let mut headers = BTreeSet::new();
    for header in absolute_paths(list).filter(|path| !path.starts_with(context.cache.root())) {
        for name in folders.iter().filter_map(|folder| header.strip_prefix(folder).ok()) {
            headers.extend(folders.iter().map(|folder| folder.join(name)));
        }
        headers.insert(header);
    }
    headers
}

/// The absolute paths in make rules. The relative ones are the program's own files.
fn absolute_paths(rules: &str) -> impl Iterator<Item = PathBuf> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\\[ \t]|[^ \t\n])+").expect("a fixed pattern"));
    let words = WORD.find_iter(rules).map(|word| word.as_str());
    words.filter(|word| word.starts_with('/')).map(without_make_escapes)
}

fn without_make_escapes(word: &str) -> PathBuf {
    word.replace("\\ ", " ").replace("\\\t", "\t").replace("\\#", "#").replace("$$", "$").into()
}
