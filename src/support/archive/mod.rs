//! Unpacks zip files that strangers made: only plain files, only below one folder, only so much.

mod names;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use zip::read::{Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipReadOptions};

pub use names::NameDecoder;

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{Junk, junk};
use crate::support::text::visible;
use crate::support::units::ByteSize;

/// How a zip file starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// How much may be unpacked.
#[derive(Clone, Copy, Debug)]
pub struct ArchiveLimits {
    /// Of all files together, as they really come out.
    pub size: ByteSize,
    pub entries: usize,
    /// How many folders deep a file may lie.
    pub depth: usize,
}

/// What is left of some limits.
pub struct Allowance {
    limits: ArchiveLimits,
    bytes: u64,
    entries: usize,
}

impl Allowance {
    pub fn new(limits: ArchiveLimits) -> Self {
        Self { limits, bytes: limits.size.0, entries: limits.entries }
    }

    pub fn take_entry(&mut self) -> Result<(), String> {
        let too_many = || format!("there are more than {} files", self.limits.entries);
        self.entries = self.entries.checked_sub(1).ok_or_else(too_many)?;
        Ok(())
    }

    pub fn take_bytes(&mut self, count: u64) -> Result<(), String> {
        self.bytes = self.bytes.checked_sub(count).ok_or_else(|| self.too_large())?;
        Ok(())
    }

    pub fn bytes_taken(&self) -> u64 {
        self.limits.size.0 - self.bytes
    }

    fn too_large(&self) -> String {
        format!("the files come to more than {}", self.limits.size)
    }
}

/// Why something was not unpacked.
#[derive(Debug)]
pub enum Refusal {
    /// The archive's fault, in words that do not name the archive.
    Content(String),
    /// This machine's, such as a full disk.
    Machine(Error),
}

impl Refusal {
    pub fn into_error(self, archive: &Path) -> Error {
        match self {
            Self::Content(cause) => Error::file(archive, cause)
                .fix("get the archive again, or unpack it yourself and name the folder"),
            Self::Machine(error) => error,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Machine(error)
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self::Content(cause)
    }
}

/// Unpacks all of `archive` into the empty folder `into`, or fails at its first bad entry.
pub fn unpack(archive: &Path, into: &Path, limits: ArchiveLimits) -> Result<()> {
    let unpack_all = || {
        let (mut zip, entries) = Archive::open(archive, limits)?;
        let mut declared = Allowance::new(limits);
        for entry in &entries {
            entry.fault.clone().map_or(Ok(()), Err)?;
            declared.take_bytes(entry.declared_size().0)?;
        }
        let mut allowance = Allowance::new(limits);
        entries.into_iter().try_for_each(|entry| {
            let to = into.join(&entry.name);
            zip.extract(entry, &to, &mut allowance)
        })
    };
    unpack_all().map_err(|refusal| refusal.into_error(archive))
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
    fn new(header: ZipFileEntry<'static>, names: &NameDecoder, depth: usize) -> Option<Self> {
        // Only now, since a GBK character may end in a backslash's byte.
        let written = names.decode(header.name_raw()).replace('\\', "/");
        let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if written.ends_with('/')
            || parts.is_empty()
            || parts.iter().any(|part| junk(part) == Some(Junk::Metadata))
        {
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
        } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE]
            .contains(&header.compression())
        {
            Some("is packed by a method other than deflate".to_owned())
        } else if parts.len() > depth + 1 {
            Some(format!("lies more than {depth} folders deep"))
        } else {
            written.contains('\0').then(|| "has a name that no file can have".to_owned())
        };
        let fault = fault.map(|fault| about(&written, &fault));
        let root = if written.starts_with('/') || has_drive { "/" } else { "" };
        Some(Self { name: format!("{root}{}", parts.join("/")), fault, header })
    }

    /// What the archive claims; it may lie.
    fn declared_size(&self) -> ByteSize {
        ByteSize(self.header.size())
    }
}

impl Archive {
    /// Lists the files, without folders and litter. Nothing is unpacked yet.
    pub fn open(path: &Path, limits: ArchiveLimits) -> Result<(Self, Vec<Entry>), Refusal> {
        let mut reader = BufReader::new(File::open(path).at(path)?);
        let damaged = |_| "it is damaged, or not a zip file".to_owned();
        let mut zip = ZipIterable::try_new(&mut reader, Config::default()).map_err(damaged)?;
        if zip.len() > limits.entries {
            return Err(format!("it has more than {} entries", limits.entries).into());
        }
        let headers: Vec<_> = zip.files().and_then(Iterator::collect).map_err(damaged)?;
        let names = NameDecoder::for_names(headers.iter().map(ZipFileEntry::name_raw));
        let folders = headers.iter().filter(|header| header.is_dir());
        let folders =
            folders.map(|header| names.decode(header.name_raw()).replace('\\', "/")).collect();
        let entry = |header| Entry::new(header, &names, limits.depth);
        Ok((Self { reader, folders }, headers.into_iter().filter_map(entry).collect()))
    }

    /// Writes `entry` as the new file `to`, making its folders.
    pub fn extract(
        &mut self,
        entry: Entry,
        to: &Path,
        allowance: &mut Allowance,
    ) -> Result<(), Refusal> {
        entry.fault.clone().map_or(Ok(()), Err)?;
        allowance.take_entry()?;
        if entry.declared_size().0 > allowance.bytes {
            return Err(allowance.too_large().into());
        }
        let damaged = || about(&entry.name, "is damaged");
        let executable = entry.header.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut content = entry
            .header
            .with_reader(&mut self.reader, ZipReadOptions::new())
            .map_err(|_| damaged())?;
        let mut file = create(to, executable).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                Refusal::Content(about(&entry.name, "has the name of another entry"))
            }
            ErrorKind::InvalidFilename => about(&entry.name, "has too long a name").into(),
            _ => Error::file(to, cause).into(),
        })?;
        let mut buffer = [0; 32 * 1024];
        loop {
            let count = content.read(&mut buffer).map_err(|_| damaged())?;
            if count == 0 {
                return Ok(());
            }
            allowance.take_bytes(count as u64)?;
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
pub fn about(name: &str, fault: &str) -> String {
    let short: String = name.chars().take(200).collect();
    format!("`{}` {fault}", visible(short.as_bytes()))
}
