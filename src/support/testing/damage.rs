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

pub type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone, Debug)]
pub enum Damage {
    /// Of a settings file.
    Word(Index, &'static str),
    Byte(Index, u8),
    Cut(Index),
    DropLine(Index),
    CopyLine(Index, Index),
    /// Of any file.
    Remove,
    Rename(&'static str),
}

pub fn damage() -> impl Strategy<Value = (Index, Damage)> {
    let (at, word) = (any::<Index>, || select(WORDS.split(' ').collect::<Vec<_>>()));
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

/// The files below `folder` of the repository.
pub fn damaged(folder: &str, damages: &[(Index, Damage)]) -> Files {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let found = Walk::new(&folder).entries().map(Result::unwrap);
    let read = |path: &Path| Some((path.strip_prefix(&folder).ok()?.into(), fs::read(path).ok()?));
    let mut files: Files = found.filter_map(|file| read(file.path())).collect();
    for (which, damage) in damages {
        let is_settings = |name: &Path| {
            let others = ["in", "ans", "out", "c", "h", "cpp", "py", "md"];
            name.extension().is_some_and(|end| others.iter().all(|other| end != *other))
        };
        let settings: Vec<_> = (0..files.len()).filter(|&at| is_settings(&files[at].0)).collect();
        match damage {
            _ if settings.is_empty() => {}
            Damage::Remove => drop(files.remove(which.index(files.len()))),
            Damage::Rename(name) => which.get_mut(&mut files).0.set_file_name(name),
            _ => edit(&mut files[*which.get(&settings)].1, damage),
        }
    }
    files
}

/// Gives `top`, in which it has written them.
pub fn written(files: Files, top: PathBuf) -> PathBuf {
    for (name, content) in files {
        let path = top.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    top
}

pub fn edit(bytes: &mut Vec<u8>, damage: &Damage) {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-/%".contains(byte);
    let mut pieces: Vec<&[u8]> = match damage {
        _ if bytes.is_empty() => return,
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
