//! Safe and distinct names for files, made from names that students chose.

use std::collections::{HashMap, HashSet};

use crate::model::SourceText;
use crate::workflow::grade::intake::names::last_part;

/// Well below the 255 bytes that a file's name may have.
const LONGEST_NAME: usize = 160;
/// A longer path to a source is cut down to the file's name.
const LONGEST_PATH: usize = 500;
/// What Windows allows in no file's name.
const RESERVED_CHARACTERS: &str = "/\\:*?\"<>|";

/// The names in one folder, each safe on any system and unlike the others in any letter case.
#[derive(Default)]
pub struct FileNames {
    /// In lower case.
    taken: HashSet<String>,
}

impl FileNames {
    /// A name that is as close to `wanted` as it can be, and was not given out before.
    pub fn claim(&mut self, wanted: &str) -> String {
        let safe = safe_name(wanted);
        let mut name = safe.clone();
        let mut number = 1;
        while name.is_empty() || self.taken.contains(&name.to_lowercase()) {
            number += 1;
            name = format!("{safe}~{number}");
        }
        self.taken.insert(name.to_lowercase());
        name
    }
}

fn safe_name(wanted: &str) -> String {
    // The end of a long name is kept, since it holds the extension.
    let start = wanted.ceil_char_boundary(wanted.len().saturating_sub(LONGEST_NAME));
    let name =
        wanted[start..].replace(|c: char| c.is_control() || RESERVED_CHARACTERS.contains(c), "_");
    match name.strip_prefix('.') {
        Some(hidden) => format!("_{hidden}"),
        None => name,
    }
}

/// A path for each source, such that all can be made below one folder.
pub fn source_paths(sources: &[SourceText]) -> Vec<String> {
    // By the safe path of a folder.
    let mut names_in: HashMap<String, FileNames> = HashMap::new();
    // From the student's path of a folder to the safe one, which ends in `/`.
    let mut safe_folders: HashMap<&str, String> = HashMap::new();
    let mut paths = Vec::new();
    for SourceText { name, .. } in sources {
        let mut folder = String::new();
        if name.len() <= LONGEST_PATH {
            for (slash, _) in name.match_indices('/') {
                let original = &name[..slash];
                if !safe_folders.contains_key(original) {
                    let own =
                        names_in.entry(folder.clone()).or_default().claim(last_part(original));
                    safe_folders.insert(original, format!("{folder}{own}/"));
                }
                folder = safe_folders[original].clone();
            }
        }
        let file = names_in.entry(folder.clone()).or_default().claim(last_part(name));
        paths.push(folder + &file);
    }
    paths
}
