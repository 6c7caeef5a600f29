//! Rewrites an old program's commands, so that their paths lead into its own checkout.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::problem::workspace::checkout::Checkout;
use crate::problem::workspace::locate::current_folder;
use crate::program::submission::{Solver, Start, Submission};
use crate::support::error::Result;
use crate::support::files::walk::{Walk, readable_children};
use crate::support::text::shell_words;

/// The same command, started at the same place of `checkout`, if it names a file that is there.
pub fn command_in(checkout: &Checkout, words: &[OsString]) -> Result<Option<Submission>> {
    let here = current_folder()?;
    let Some(root) = checkout.counterpart(&here) else { return Ok(None) };
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let Some(file) = named_file(checkout, &here, &words) else { return Ok(None) };
    let name = shell_words(&words);
    let words = words.iter().map(|word| own_word(checkout, word)).collect();
    let start = Ok(Start::Command(words));
    Ok(Some(
        Solver { root, file, build: None, checkouts: Some(checkout.tops.clone()), start }
            .named(name),
    ))
}

/// The checkout's version of a file that a command names: by its path, also inside a shell's line,
/// or else as a module or a class, as in `python3 -m solver`.
fn named_file(checkout: &Checkout, here: &Path, words: &[String]) -> Option<PathBuf> {
    let parts = words.iter().flat_map(|word| word.split([' ', '=', '"', '\'', ';']));
    let paths = words.iter().map(String::as_str).chain(parts).map(|path| here.join(path));
    let modules = readable_children(here).filter(|path| {
        let is_named = |word: &String| path.file_stem() == word.split('.').next().map(OsStr::new);
        words[1..].iter().any(|word| is_named(word) && !here.join(word).is_file())
    });
    let module_files = modules.flat_map(|path| Walk::new(path).readable_files());
    paths
        .chain(module_files)
        .filter_map(|path| checkout.counterpart(&path))
        .find(|file| file.is_file())
}

/// A word of the user's command, for the old program.
fn own_word(checkout: &Checkout, word: &str) -> String {
    let path = Path::new(word);
    if path.is_absolute() {
        if let Some(own) = checkout.counterpart(path) {
            return own.to_string_lossy().into_owned();
        }
        // A link that leads to no file of the checkout is a tool, such as a virtual environment's.
        if path.is_symlink() {
            return word.to_owned();
        }
    }
    own_text(checkout, word)
}

/// `text`, with the checkout wherever it names the new workspace.
fn own_text(checkout: &Checkout, text: &str) -> String {
    let own_root = checkout.tops.old.to_string_lossy();
    let new_root = checkout.tops.new.to_string_lossy();
    if !own_root.starts_with(&*new_root) {
        return text.replace(&*new_root, &own_root);
    }
    // The new workspace's path is the start of this one's, which must stay as it is.
    let parts = text.split(&*own_root).map(|part| part.replace(&*new_root, &own_root));
    parts.collect::<Vec<_>>().join(&*own_root)
}

/// Leads the paths into the new workspace that an old solver's commands and variables hold into its
/// own checkout.
pub fn lead_into_own_checkout(solver: &mut Solver, checkout: &Checkout) {
    let with_own_root = |text: &str| own_text(checkout, text);
    let words = match &mut solver.start {
        Ok(Start::Command(words)) => words.iter_mut().collect(),
        Ok(Start::Source(source)) => {
            let commands = &mut Arc::make_mut(&mut source.language).commands;
            let lists = [&mut commands.flags, &mut commands.build, &mut commands.run];
            lists.into_iter().flat_map(|words| &mut words.0).collect()
        }
        Ok(Start::Copy(_)) | Err(_) => Vec::new(),
    };
    for word in words {
        *word = with_own_root(word);
    }
    solver.build = solver.build.as_ref().map(|build| build.map_texts(with_own_root));
    solver.checkouts = Some(checkout.tops.clone());
}
