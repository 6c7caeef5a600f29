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

pub struct Journal {
    path: PathBuf,
    file: File,
    index: Mutex<Index>,
    /// Another journal, which is only read, for what this one lacks.
    fallback: Option<Box<Journal>>,
}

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
    used: bool,
}

impl Index {
    fn add(&mut self, key: Option<Digest>, length: usize, used: bool) {
        self.lines.extend(key.map(|key| (key, Line { offset: self.end, length, used })));
        self.end += length as u64;
    }
}

impl Journal {
    /// The caller must be the only one to have it open.
    pub fn open(path: &Path) -> Result<Self> {
        let mut options = File::options();
        let file =
            options.read(true).write(true).create(true).truncate(false).open(path).at(path)?;
        let journal = Self::scan(path, file)?;
        journal.file.set_len(journal.index.lock().end).at(path)?;
        Ok(journal)
    }

    /// One that is gone once it is dropped.
    pub fn temporary() -> Result<Self> {
        let folder = std::env::temp_dir();
        Self::scan(&folder, tempfile::tempfile().at(&folder)?)
    }

    /// Also finds what the journal at `path` holds, if there is one. Another may be adding to it.
    pub fn with_fallback(mut self, path: &Path) -> Result<Self> {
        if path.exists() {
            self.fallback = Some(Box::new(Self::scan(path, File::open(path).at(path)?)?));
        }
        Ok(self)
    }

    fn scan(path: &Path, file: File) -> Result<Self> {
        let mut index = Index::default();
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, &file), Vec::new());
        while reader.read_until(b'\n', &mut line).at(path)? > 0 && line.ends_with(b"\n") {
            let key = line.get(..32).and_then(|key| String::from_utf8(key.to_vec()).ok());
            index.add(key.and_then(|key| Digest::try_from(key).ok()), line.len(), false);
            line.clear();
        }
        Ok(Self { path: path.to_owned(), file, index: index.into(), fallback: None })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let found = self.index.lock().lines.get_mut(&key).map(|line| {
            line.used = true;
            *line
        });
        let Some(line) = found else { return self.fallback.as_ref()?.get(key) };
        let text = String::from_utf8(self.read(&line).ok()?).ok()?;
        let json = text.trim_end().splitn(3, ' ').nth(2)?;
        serde_json::from_slice(json.as_bytes()).ok().filter(|_| text == framed(key, json))
    }

    pub fn put(&self, key: Digest, value: &impl Serialize) -> Result<()> {
        let line =
            framed(key, &serde_json::to_string(value).map_err(io::Error::from).at(&self.path)?);
        let mut index = self.index.lock();
        self.file.write_all_at(line.as_bytes(), index.end).at(&self.path)?;
        index.add(Some(key), line.len(), true);
        Ok(())
    }

    /// Adds all of `other`'s lines, which then count over its own.
    pub fn append(self, other: &Self) -> Result<()> {
        let (mut from, mut to) = (&other.file, &self.file);
        from.rewind().at(&other.path)?;
        let copied = to.seek(io::SeekFrom::End(0)).and_then(|_| io::copy(&mut from, &mut to));
        copied.and_then(|_| to.sync_data()).at(&self.path)
    }

    /// After a whole run: drops what it had no use for, once that is most of a large file.
    pub fn tidy(self) -> Result<()> {
        self.tidy_above(TIDY_ABOVE)
    }

    fn tidy_above(&self, least: ByteSize) -> Result<()> {
        let index = self.index.lock();
        let used = || index.lines.values().filter(|line| line.used);
        let unused = index.end - used().map(|line| line.length as u64).sum::<u64>();
        if unused <= least.0.max(index.end / 2) {
            return Ok(());
        }
        files::write_atomically_with(&self.path, |out| {
            used().try_for_each(|line| out.write_all(&self.read(line)?))
        })
    }

    fn read(&self, line: &Line) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; line.length];
        self.file.read_exact_at(&mut bytes, line.offset).map(|()| bytes)
    }
}

fn framed(key: Digest, json: &str) -> String {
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
