//! Keeps results as they come, in a file that is only added to.
//!
//! A line is a key, a checksum and a value in JSON. One that is torn or damaged is passed over,
//! so at worst a case runs again. Of two lines with one key the later counts.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Result};
use crate::support::files;
use crate::support::units::ByteSize;

/// Below this, results that no longer apply are kept: the change may be undone.
const TIDY_ABOVE: ByteSize = ByteSize::mib(64);
/// A key is written as so many hexadecimal digits.
const KEY_LENGTH: usize = 32;

pub struct Journal {
    path: PathBuf,
    file: File,
    index: Mutex<Index>,
    /// Another journal, which is only read, for what this one lacks.
    fallback: Option<Box<Journal>>,
}

/// Where each key's latest line lies in the file.
#[derive(Default)]
struct Index {
    lines: HashMap<Digest, Line>,
    /// Where the next line goes.
    end: u64,
}

#[derive(Clone, Copy)]
struct Line {
    offset: u64,
    length: usize,
    /// This command has asked for the line, or has written it.
    is_used: bool,
}

impl Journal {
    /// The caller must be the only one to have the file open.
    pub fn open(path: &Path) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let journal = Self::scan(path, options.open(path).at(path)?)?;
        // Cuts off a last line that a killed process left unfinished.
        journal.file.set_len(journal.index.lock().end).at(path)?;
        Ok(journal)
    }

    /// A journal that is gone once it is dropped.
    pub fn temporary() -> Result<Self> {
        let folder = std::env::temp_dir();
        Self::scan(&folder, tempfile::tempfile().at(&folder)?)
    }

    /// Also finds what the journal at `path` holds, if there is one. Another process may be adding to it.
    pub fn with_fallback(mut self, path: &Path) -> Result<Self> {
        if path.exists() {
            self.fallback = Some(Box::new(Self::scan(path, File::open(path).at(path)?)?));
        }
        Ok(self)
    }

    /// Indexes the file's whole lines.
    fn scan(path: &Path, file: File) -> Result<Self> {
        let mut index = Index::default();
        let mut reader = BufReader::new(&file);
        let mut text = Vec::new();
        while reader.read_until(b'\n', &mut text).at(path)? > 0 && text.ends_with(b"\n") {
            if let Some(key) = key_of_line(&text) {
                let line = Line { offset: index.end, length: text.len(), is_used: false };
                index.lines.insert(key, line);
            }
            index.end += text.len() as u64;
            text.clear();
        }
        Ok(Self { path: path.to_owned(), file, index: Mutex::new(index), fallback: None })
    }

    /// `None` also if the key's line is damaged, or does not hold a `T`.
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let Some(line) = self.mark_used(key) else {
            return self.fallback.as_ref()?.get(key);
        };
        let text = String::from_utf8(self.read(&line).ok()?).ok()?;
        let json = text.trim_end().splitn(3, ' ').nth(2)?;
        if text != line_with_checksum(key, json) {
            return None;
        }
        serde_json::from_str(json).ok()
    }

    fn mark_used(&self, key: Digest) -> Option<Line> {
        let mut index = self.index.lock();
        let line = index.lines.get_mut(&key)?;
        line.is_used = true;
        Some(*line)
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value).map_err(io::Error::from).at(&self.path)?;
        let text = line_with_checksum(key, &json);
        let mut index = self.index.lock();
        let line = Line { offset: index.end, length: text.len(), is_used: true };
        self.file.write_all_at(text.as_bytes(), line.offset).at(&self.path)?;
        index.lines.insert(key, line);
        index.end += text.len() as u64;
        Ok(())
    }

    /// Hides the key's value behind a later line that holds `null`.
    pub fn forget(&self, key: Digest) -> Result<()> {
        self.put(key, &())
    }

    /// Adds all of `other`'s lines, which then count over this journal's own.
    pub fn append(mut self, other: &Self) -> Result<()> {
        let mut source = &other.file;
        source.rewind().at(&other.path)?;
        self.file.seek(io::SeekFrom::End(0)).at(&self.path)?;
        io::copy(&mut source, &mut self.file).at(&self.path)?;
        self.file.sync_data().at(&self.path)
    }

    /// After a whole run: drops the lines that it had no use for, once they are most of a large file.
    pub fn tidy(self) -> Result<()> {
        self.tidy_above(TIDY_ABOVE)
    }

    fn tidy_above(&self, least_unused: ByteSize) -> Result<()> {
        let index = self.index.lock();
        let used: Vec<_> = index.lines.values().filter(|line| line.is_used).collect();
        let used_bytes: u64 = used.iter().map(|line| line.length as u64).sum();
        let unused_bytes = index.end - used_bytes;
        if unused_bytes <= least_unused.0 || unused_bytes <= index.end / 2 {
            return Ok(());
        }
        files::write_atomically_with(&self.path, |out| {
            used.iter().try_for_each(|line| out.write_all(&self.read(line)?))
        })
    }

    fn read(&self, line: &Line) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; line.length];
        self.file.read_exact_at(&mut bytes, line.offset)?;
        Ok(bytes)
    }
}

fn key_of_line(line: &[u8]) -> Option<Digest> {
    let digits = str::from_utf8(line.get(..KEY_LENGTH)?).ok()?;
    Digest::try_from(digits.to_owned()).ok()
}

fn line_with_checksum(key: Digest, json: &str) -> String {
    format!("{key} {} {json}\n", Hasher::new().digest(key).text(json).finish())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn key(name: &str) -> Digest {
        Hasher::new().text(name).finish()
    }

    fn saved(path: &Path) -> [Option<u32>; 3] {
        let journal = Journal::open(path).unwrap();
        ["a", "b", "c"].map(|name| journal.get(key(name)))
    }

    fn with_a_and_b() -> tempfile::TempPath {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let journal = Journal::open(&path).unwrap();
        for (name, value) in [("a", 1), ("a", 1111), ("b", 2222)] {
            journal.put(key(name), &value).unwrap();
        }
        path
    }

    #[test]
    fn a_torn_last_line_costs_only_itself() {
        let path = with_a_and_b();
        let whole = fs::read(&path).unwrap();
        for lost in [1, 3, 50] {
            fs::write(&path, &whole[..whole.len() - lost]).unwrap();
            Journal::open(&path).unwrap().put(key("c"), &3).unwrap();
            assert_eq!(saved(&path), [Some(1111), None, Some(3)]);
        }
    }

    #[test]
    fn a_changed_value_is_not_believed() {
        let path = with_a_and_b();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(" 1111\n", " 1112\n")).unwrap();
        assert_eq!(saved(&path), [None, Some(2222), None]);
    }

    #[test]
    fn tidying_keeps_what_was_used_or_added() {
        let path = with_a_and_b();
        let journal = Journal::open(&path).unwrap();
        journal.put(key("a"), &0).unwrap();
        let journal = Journal::open(&path).unwrap();
        assert_eq!(journal.get(key("b")), Some(2222));
        journal.put(key("c"), &3).unwrap();
        journal.tidy_above(ByteSize(0)).unwrap();
        assert_eq!(saved(&path), [None, Some(2222), Some(3)]);
    }
}
