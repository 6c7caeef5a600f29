//! Unpacks untrusted zip files: plain files only, below one folder, within limits.

mod names;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;

pub use names::NameDecoder;
use zip::read::{Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipReadOptions};

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{Junk, junk};
use crate::support::text::visible;
use crate::support::units::ByteSize;

/// How a zip file starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// Set on an entry whose name is declared to be UTF-8.
const UTF8_FLAG: u16 = 1 << 11;

/// How much may be unpacked.
#[derive(Clone, Copy, Debug)]
pub struct ArchiveLimits {
    /// Of all files together, as they really come out.
    pub size: ByteSize,
    pub entries: usize,
    /// How many folders deep a file may lie.
    pub depth: usize,
}

/// Counts files and bytes against [`ArchiveLimits`].
pub struct Quota {
    limits: ArchiveLimits,
    pub bytes: u64,
    entries: usize,
}

impl Quota {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self { limits, bytes: 0, entries: 0 }
    }

    pub fn add_entry(&mut self) -> Result<(), UnpackError> {
        self.entries += 1;
        if self.entries > self.limits.entries {
            return Err(format!("there are more than {} files", self.limits.entries).into());
        }
        Ok(())
    }

    pub fn add_bytes(&mut self, count: u64) -> Result<(), UnpackError> {
        self.check_room(count).map(|()| self.bytes += count)
    }

    fn check_room(&self, count: u64) -> Result<(), UnpackError> {
        if self.bytes.saturating_add(count) > self.limits.size.0 {
            return Err(format!("the files come to more than {}", self.limits.size).into());
        }
        Ok(())
    }
}

/// Why something was not unpacked.
#[derive(Debug)]
pub enum UnpackError {
    /// The archive's fault, in words that do not name the archive.
    Content(String),
    /// This machine's, such as a full disk.
    Machine(Error),
}

impl UnpackError {
    pub fn into_error(self, archive: &Path) -> Error {
        self.with_fix(archive, "get the archive again, or unpack it yourself and name the folder")
    }

    pub fn with_fix(self, archive: &Path, fix: &str) -> Error {
        match self {
            Self::Content(cause) => Error::file(archive, cause).fix(fix),
            Self::Machine(error) => error,
        }
    }
}

impl From<Error> for UnpackError {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

impl From<String> for UnpackError {
    fn from(cause: String) -> Self {
        Self::Content(cause)
    }
}

/// Unpacks all of `archive` into the empty folder `into`, or fails at its first bad entry.
pub fn unpack(archive: &Path, into: &Path, limits: ArchiveLimits) -> Result<()> {
    let unpack_all = || {
        let (mut zip, entries) = Archive::open(archive, limits)?;
        let (mut declared, mut quota) = (Quota::new(limits), Quota::new(limits));
        for entry in &entries {
            entry.fault.clone().map_or(Ok(()), Err)?;
            declared.add_bytes(entry.header.size())?;
        }
        entries.into_iter().try_for_each(|entry| {
            let to = into.join(&entry.name);
            zip.extract(entry, &to, &mut quota)
        })
    };
    unpack_all().map_err(|error| error.into_error(archive))
}

/// An open zip file, for a caller that deals with each entry on its own.
pub struct Archive {
    reader: BufReader<File>,
    /// The folders that have an entry of their own, as an empty one does.
    pub folders: Vec<String>,
}

/// A file in an archive.
pub struct Entry {
    /// With `/` between its parts. Safe to join to a folder only if there is no `fault`.
    pub name: String,
    /// Why it will not be unpacked.
    pub fault: Option<String>,
    header: ZipFileEntry<'static>,
}

impl Entry {
    /// `None` for a folder, and for what an archiver added.
    fn new(header: ZipFileEntry<'static>, written: String, depth: usize) -> Option<Self> {
        let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_metadata = parts.iter().any(|part| junk(part) == Some(Junk::Metadata));
        if written.ends_with('/') || parts.is_empty() || is_metadata {
            return None;
        }
        let has_drive =
            matches!(written.as_bytes(), [drive, b':', b'/', ..] if drive.is_ascii_alphabetic());
        let fault = if written.starts_with('/') || has_drive || parts.contains(&"..") {
            Some("points outside the archive".to_owned())
        } else if header.is_symlink() {
            Some("is a link".to_owned())
        } else if header.encrypted() {
            Some("needs a password".to_owned())
        } else if !SUPPORTED_COMPRESSION_METHODS.contains(&header.compression()) {
            Some("is packed by a method other than deflate".to_owned())
        } else if parts.len() > depth + 1 {
            Some(format!("lies more than {depth} folders deep"))
        } else {
            written.contains('\0').then(|| "has a name that no file can have".to_owned())
        };
        let fault = fault.map(|fault| entry_fault(&written, &fault));
        let root = if written.starts_with('/') || has_drive { "/" } else { "" };
        Some(Self { name: format!("{root}{}", parts.join("/")), fault, header })
    }
}

impl Archive {
    /// Lists the files, without folders and archivers' metadata. Nothing is unpacked yet.
    pub fn open(path: &Path, limits: ArchiveLimits) -> Result<(Self, Vec<Entry>), UnpackError> {
        let mut reader = BufReader::new(File::open(path).at(path)?);
        let damaged = |_| "it is damaged, or not a zip file".to_owned();
        let mut zip = ZipIterable::try_new(&mut reader, Config::default()).map_err(damaged)?;
        if zip.len() > limits.entries {
            return Err(format!("it has more than {} entries", limits.entries).into());
        }
        let headers: Vec<_> = zip.files().and_then(Iterator::collect).map_err(damaged)?;
        let names = NameDecoder::for_names(headers.iter().map(ZipFileEntry::name_raw));
        let name = |header: &ZipFileEntry| {
            let is_utf8 = header.flags().as_u16() & UTF8_FLAG != 0;
            // Backslashes go last, since a GBK character may end in that byte.
            let fallback = header.name().unwrap_or_default();
            names.decode(header.name_raw(), &fallback, is_utf8).replace('\\', "/")
        };
        let folders: Vec<_> = headers.iter().filter(|header| header.is_dir()).map(name).collect();
        let entries = headers.into_iter().filter_map(|header| {
            let written = name(&header);
            Entry::new(header, written, limits.depth)
        });
        Ok((Self { reader, folders }, entries.collect::<Vec<_>>()))
    }

    /// Writes `entry` as the new file `to`, making its folders.
    pub fn extract(
        &mut self,
        entry: Entry,
        to: &Path,
        quota: &mut Quota,
    ) -> Result<(), UnpackError> {
        entry.fault.clone().map_or(Ok(()), Err)?;
        quota.add_entry()?;
        // The declared size may be false, so the bytes are counted as well.
        quota.check_room(entry.header.size())?;
        let damaged = || entry_fault(&entry.name, "is damaged");
        let executable = entry.header.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut content = entry
            .header
            .with_reader(&mut self.reader, ZipReadOptions::new())
            .map_err(|_| damaged())?;
        let mut file = create(to, executable).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                UnpackError::Content(entry_fault(&entry.name, "has the name of another entry"))
            }
            ErrorKind::InvalidFilename => entry_fault(&entry.name, "has too long a name").into(),
            _ => Error::file(to, cause).into(),
        })?;
        let mut buffer = [0; 32 * 1024];
        loop {
            let count = content.read(&mut buffer).map_err(|_| damaged())?;
            if count == 0 {
                return Ok(());
            }
            quota.add_bytes(count as u64)?;
            file.write_all(&buffer[..count]).at(to)?;
        }
    }
}

fn create(path: &Path, executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options()
        .write(true)
        .create_new(true)
        .mode(if executable { 0o755 } else { 0o644 })
        .open(path)
}

/// A fault of the entry `name`, in words.
pub fn entry_fault(name: &str, fault: &str) -> String {
    let short: String = name.chars().take(200).collect();
    format!("`{}` {fault}", visible(short.as_bytes()))
}
