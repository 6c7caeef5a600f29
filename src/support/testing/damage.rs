//! Damages sound files at random, for the property tests of their readers.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::files::walk::Walk;

/// What a word may be replaced by, with spaces between them. The first is empty.
const WORDS: &str = " 0 1 2 -1 1e308 1e-9 99999999999999999999 nan .inf ~ true [] {} [[1]] *a &a ' \
    \" <a> \0 \n é .. ../outside /etc/passwd %999d sum min max avg unbounded sample secret cases \
    interactive score points group complete-group \
    any {case} {input} {program} {stem} {dir} {problem} * ** ( .* , ; $";

/// Each file by its relative path, with its content.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// `Remove` and `Rename` may hit any file; the others edit a settings file.
#[derive(Clone, Debug)]
pub enum Damage {
    Word(Index, &'static str),
    Byte(Index, u8),
    Cut(Index),
    DropLine(Index),
    CopyLine(Index, Index),
    Remove,
    Rename(&'static str),
}

/// A damage, and the choice of the file that suffers it.
pub fn damage() -> impl Strategy<Value = (Index, Damage)> {
    let at = any::<Index>;
    let word = || select(WORDS.split(' ').collect::<Vec<_>>());
    let kinds = prop_oneof![
        8 => (at(), word()).prop_map(|(at, word)| Damage::Word(at, word)),
        1 => (at(), any::<u8>()).prop_map(|(at, byte)| Damage::Byte(at, byte)),
        1 => at().prop_map(Damage::Cut),
        3 => at().prop_map(Damage::DropLine),
        2 => (at(), at()).prop_map(|(from, to)| Damage::CopyLine(from, to)),
        2 => Just(Damage::Remove),
        1 => select(&["x.in", "x.ans", "test_group.yaml", "x"][..]).prop_map(Damage::Rename),
    ];
    (at(), kinds)
}

/// The files below `folder` of the repository, after these damages.
pub fn damaged(folder: &str, damages: &[(Index, Damage)]) -> Files {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut files = Files::new();
    for entry in Walk::new(&folder).entries().map(Result::unwrap) {
        if let Ok(content) = fs::read(entry.path()) {
            files.push((entry.relative_path().to_owned(), content));
        }
    }
    for (which, damage) in damages {
        apply(&mut files, which, damage);
    }
    files
}

fn apply(files: &mut Files, which: &Index, damage: &Damage) {
    let mut settings: Vec<_> = files.iter_mut().filter(|(name, _)| is_settings(name)).collect();
    if settings.is_empty() {
        return;
    }
    match damage {
        Damage::Remove => {
            files.remove(which.index(files.len()));
        }
        Damage::Rename(new_name) => {
            let (name, _) = which.get_mut(files);
            name.set_file_name(new_name);
        }
        _ => {
            let (_, content) = which.get_mut(&mut settings);
            edit(content, damage);
        }
    }
}

fn is_settings(name: &Path) -> bool {
    let others = ["in", "ans", "out", "c", "h", "cpp", "py", "md"];
    name.extension().is_some_and(|extension| others.iter().all(|other| extension != *other))
}

/// Writes the files below `top`, and gives that folder.
pub fn written(files: Files, top: PathBuf) -> PathBuf {
    for (name, content) in files {
        let path = top.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    top
}

pub fn edit(bytes: &mut Vec<u8>, damage: &Damage) {
    if bytes.is_empty() {
        return;
    }
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-/%".contains(byte);
    let mut pieces: Vec<&[u8]> = match damage {
        Damage::Word(..) => bytes.chunk_by(|one, other| is_word(one) == is_word(other)).collect(),
        Damage::Byte(..) | Damage::Cut(_) => bytes.chunks(1).collect(),
        _ => bytes.split_inclusive(|&byte| byte == b'\n').collect(),
    };
    let count = pieces.len();
    match damage {
        Damage::Word(at, word) => {
            let at = at.index(count);
            let at = if is_word(&pieces[at][0]) { at } else { at.saturating_sub(1) };
            pieces[at] = word.as_bytes();
        }
        Damage::Byte(at, byte) => pieces[at.index(count)] = std::slice::from_ref(byte),
        Damage::Cut(at) => pieces.truncate(at.index(count)),
        Damage::DropLine(at) => pieces[at.index(count)] = b"",
        Damage::CopyLine(from, to) => pieces.insert(to.index(count), pieces[from.index(count)]),
        Damage::Remove | Damage::Rename(_) => {}
    }
    *bytes = pieces.concat();
}
