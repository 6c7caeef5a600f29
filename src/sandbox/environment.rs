//! A program's environment variables in one block, as `execve` takes them. A string for each would
//! cost every run hundreds of allocations.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Environment {
    /// Each variable as `NAME=value`, and a NUL.
    #[serde(with = "super::as_bytes::block")]
    block: Vec<u8>,
    /// A variable held a NUL of its own, which would cut it in two.
    is_broken: bool,
}

impl Environment {
    pub fn of(variables: &[(impl AsRef<OsStr>, impl AsRef<OsStr>)]) -> Self {
        let mut all = Self { block: Vec::with_capacity(1024), is_broken: false };
        for (name, value) in variables {
            all.push(name.as_ref(), value.as_ref());
        }
        all
    }

    pub fn push(&mut self, name: &OsStr, value: &OsStr) {
        let start = self.block.len();
        self.block.extend_from_slice(name.as_bytes());
        self.block.push(b'=');
        self.block.extend_from_slice(value.as_bytes());
        self.is_broken |= memchr::memchr(0, &self.block[start..]).is_some();
        self.block.push(0);
    }

    /// A copy, with those of `defaults` that it lacks.
    pub(super) fn or(&self, defaults: &[(&str, &OsStr)]) -> io::Result<Self> {
        let (mut all, own) = (self.clone(), self.entries());
        for (name, value) in defaults {
            if value_in(&own, name).is_none() {
                all.push(name.as_ref(), value);
            }
        }
        if all.is_broken {
            let message = "an environment variable holds a NUL character: take it out";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        Ok(all)
    }

    #[cfg(target_os = "linux")]
    pub(super) fn get(&self, name: &str) -> Option<&OsStr> {
        value_in(&self.entries(), name)
    }

    /// Each is `NAME=value`, and a NUL follows it in memory.
    pub(super) fn entries(&self) -> Vec<&[u8]> {
        let (mut entries, mut rest) = (Vec::with_capacity(16), &self.block[..]);
        while let Some(end) = memchr::memchr(0, rest) {
            entries.push(&rest[..end]);
            rest = &rest[end + 1..];
        }
        entries
    }

    /// Each name, with its value.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.entries().into_iter().filter_map(|entry| {
            let at = memchr::memchr(b'=', entry)?;
            Some((OsStr::from_bytes(&entry[..at]), OsStr::from_bytes(&entry[at + 1..])))
        })
    }
}

/// The last value counts.
fn value_in<'a>(entries: &[&'a [u8]], name: &str) -> Option<&'a OsStr> {
    let is_named =
        |entry: &[u8]| entry.get(name.len()) == Some(&b'=') && entry.starts_with(name.as_bytes());
    let entry = entries.iter().rfind(|entry| is_named(entry))?;
    Some(OsStr::from_bytes(&entry[name.len() + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_fills_in_only_for_a_name_that_is_absent() {
        let own = Environment::of(&[("HOME", ""), ("TMPDIRS", "a=b"), ("X", "TMPDIR=c")]);
        let all = own.or(&[("HOME", "/d".as_ref()), ("TMPDIR", "/e".as_ref())]).unwrap();
        let wanted = [("HOME", ""), ("TMPDIRS", "a=b"), ("X", "TMPDIR=c"), ("TMPDIR", "/e")];
        assert!(all.pairs().eq(wanted.map(|(name, value)| (name.as_ref(), value.as_ref()))));
    }

    #[test]
    fn a_nul_cannot_start_another_variable() {
        let error = Environment::of(&[("A", "1\0B=2")]).or(&[]).err().unwrap();
        assert!(error.to_string().contains("holds a NUL"));
    }
}
