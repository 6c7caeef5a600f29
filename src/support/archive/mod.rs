//! Unpacks untrusted zip files: plain files only, below one folder, within limits.

mod error;
mod names;
mod quota;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

pub use error::{UnpackError, entry_fault};
pub use names::{NameDecoder, Utf8Names};
pub use quota::{ArchiveLimits, Quota};
use zip::read::{Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipReadOptions};

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{Junk, junk, read_at_most};
use crate::support::units::ByteSize;

/// How a zip file starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// Set on an entry whose name is declared to be UTF-8.
const UTF8_FLAG: u16 = 1 << 11;

/// Unpacks all of `archive` into the empty folder `into`, or fails at its first bad entry.
pub fn unpack(archive: &Path, into: &Path, limits: ArchiveLimits) -> Result<()> {
    unpack_all(archive, into, limits).map_err(|error| error.into_error(archive))
}

fn unpack_all(path: &Path, into: &Path, limits: ArchiveLimits) -> Result<(), UnpackError> {
    let (mut archive, files) = Archive::open(path, limits)?;
    // Nothing is written if the list of files already shows a fault.
    let mut declared = Quota::new(limits);
    for file in &files {
        file.require_no_fault()?;
        declared.add_bytes(file.header.size())?;
    }
    let mut quota = Quota::new(limits);
    for file in files {
        let to = into.join(&file.name);
        archive.extract(file, &to, &mut quota)?;
    }
    Ok(())
}

/// A file in an archive.
pub struct PackedFile {
    /// With `/` between its parts. Safe to join to a folder only if there is no `fault`.
    pub name: String,
    /// Why the file will not be unpacked.
    pub fault: Option<String>,
    header: ZipFileEntry<'static>,
}

impl PackedFile {
    /// `None` for a folder, and for what an archiver added.
    fn new(header: ZipFileEntry<'static>, written_name: &str, max_depth: usize) -> Option<Self> {
        let parts: Vec<_> =
            written_name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let is_metadata = parts.iter().any(|part| junk(part) == Some(Junk::Metadata));
        if written_name.ends_with('/') || parts.is_empty() || is_metadata {
            return None;
        }
        let fault = if is_absolute(written_name) || parts.contains(&"..") {
            Some("points outside the archive".to_owned())
        } else if header.is_symlink() {
            Some("is a link".to_owned())
        } else if header.encrypted() {
            Some("needs a password".to_owned())
        } else if !can_unpack(header.compression()) {
            Some("is packed by an unsupported method".to_owned())
        } else if parts.len() > max_depth + 1 {
            Some(format!("lies more than {max_depth} folders deep"))
        } else if written_name.contains('\0') {
            Some("has a name that no file can have".to_owned())
        } else {
            None
        };
        let root = if is_absolute(written_name) { "/" } else { "" };
        Some(Self {
            name: format!("{root}{}", parts.join("/")),
            fault: fault.map(|fault| entry_fault(written_name, &fault)),
            header,
        })
    }

    fn require_no_fault(&self) -> Result<(), UnpackError> {
        match &self.fault {
            Some(fault) => Err(UnpackError::Content(fault.clone())),
            None => Ok(()),
        }
    }
}

/// Whether `name` starts at the root, or at a Windows drive such as `C:/`.
fn is_absolute(name: &str) -> bool {
    name.starts_with('/')
        || matches!(name.as_bytes(), [drive, b':', b'/', ..] if drive.is_ascii_alphabetic())
}

fn can_unpack(method: CompressionMethod) -> bool {
    // The zip crate reads LZMA, but leaves it out of its list.
    SUPPORTED_COMPRESSION_METHODS.contains(&method) || method == CompressionMethod::Lzma
}

/// An open zip file, for a caller that deals with each file on its own.
pub struct Archive {
    reader: BufReader<File>,
    /// The folders that have an entry of their own, as an empty one does.
    pub folders: Vec<String>,
}

impl Archive {
    /// Lists the files, without folders and archivers' metadata. Nothing is unpacked yet.
    pub fn open(
        path: &Path,
        limits: ArchiveLimits,
    ) -> Result<(Self, Vec<PackedFile>), UnpackError> {
        let mut reader = BufReader::new(File::open(path).at(path)?);
        let damaged = |_| "it is damaged, or not a zip file".to_owned();
        let mut zip = ZipIterable::try_new(&mut reader, Config::default()).map_err(damaged)?;
        if zip.len() > limits.entries {
            return Err(format!("it has more than {} entries", limits.entries).into());
        }
        let headers: Vec<_> = zip.files().and_then(Iterator::collect).map_err(damaged)?;

        let decoder = NameDecoder::for_names(headers.iter().map(ZipFileEntry::name_raw));
        let mut folders = Vec::new();
        let mut files = Vec::new();
        for header in headers {
            let name = decoded_name(&header, &decoder);
            if header.is_dir() {
                folders.push(name.clone());
            }
            if let Some(file) = PackedFile::new(header, &name, limits.depth) {
                files.push(file);
            }
        }
        Ok((Self { reader, folders }, files))
    }

    /// All of `packed`, whatever its name. `None` if it is larger than `most`, or cannot be read.
    pub fn read(&mut self, packed: PackedFile, most: ByteSize) -> Option<Vec<u8>> {
        if packed.header.size() > most.0 {
            return None;
        }
        let content = packed.header.with_reader(&mut self.reader, ZipReadOptions::new()).ok()?;
        // The declared size may be false.
        read_at_most(content, most.0).ok()
    }

    /// Writes `packed` as the new file `to`, making its folders.
    pub fn extract(
        &mut self,
        packed: PackedFile,
        to: &Path,
        quota: &mut Quota,
    ) -> Result<(), UnpackError> {
        packed.require_no_fault()?;
        let PackedFile { name, header, .. } = packed;
        quota.add_entry()?;
        // The declared size may be false, so the bytes are counted as well.
        quota.check_room(header.size())?;

        let fault = |fault: &str| UnpackError::Content(entry_fault(&name, fault));
        let is_executable = header.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mode = if is_executable { 0o755 } else { 0o644 };
        let mut content = header
            .with_reader(&mut self.reader, ZipReadOptions::new())
            .map_err(|_| fault("is damaged"))?;
        let mut file = create_new(to, mode).map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
                fault("has the name of another entry")
            }
            ErrorKind::InvalidFilename => fault("has too long a name"),
            _ => UnpackError::Machine(Error::file(to, cause)),
        })?;

        // Unlike `io::copy`, this tells a damaged archive from a full disk.
        let mut buffer = [0; 32 * 1024];
        loop {
            let count = content.read(&mut buffer).map_err(|_| fault("is damaged"))?;
            if count == 0 {
                return Ok(());
            }
            quota.add_bytes(count as u64)?;
            file.write_all(&buffer[..count]).at(to)?;
        }
    }
}

fn decoded_name(header: &ZipFileEntry, decoder: &NameDecoder) -> String {
    let is_declared_utf8 = header.flags().as_u16() & UTF8_FLAG != 0;
    let utf8 = if is_declared_utf8 { Utf8Names::Expected } else { Utf8Names::Unexpected };
    let fallback = header.name().unwrap_or_default();
    // Backslashes are replaced after decoding, since a GBK character may end in that byte.
    decoder.decode(header.name_raw(), &fallback, utf8).replace('\\', "/")
}

fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options().write(true).create_new(true).mode(mode).open(path)
}
