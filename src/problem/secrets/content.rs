//! Tells whether two files are one, or hold the same text. Each is read at most once, and only if
//! its size leaves that open.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::problem::{Data, ReadAs};
use crate::support::archive::{Archive, ArchiveLimits};
use crate::support::digest::{Digest, Hasher};
use crate::support::files::{name_of, read_at_most};
use crate::support::text::decode;
use crate::support::units::ByteSize;

/// Larger files are compared byte for byte, and not as text.
const LARGEST_TEXT: ByteSize = ByteSize::mib(1);
/// A shorter text, such as `0` or `YES`, is the same as another by chance.
const SHORTEST_TEXT: usize = 4;
/// A shorter line, such as `}` or `return 0;`, is in every program.
const SHORTEST_LINE: usize = 10;
/// A shorter line may be part of another by chance.
const SHORTEST_QUOTE: usize = 20;
/// A file is binary if it has a NUL among so many bytes, as for Git.
const SNIFFED_BYTES: u64 = 8000;
/// A larger file in a zip is passed over.
const LARGEST_PACKED: ByteSize = ByteSize::mib(64);
/// Nothing is unpacked to the disk, so a zip as a whole needs no limit.
const ZIP_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize(u64::MAX), entries: usize::MAX, depth: 40 };
const COMMENT_STARTS: [&str; 6] = ["# ", "#!", "//", "/*", "* ", "*/"];

pub struct Content {
    pub data: Data,
    /// The device and the inode, which all links to a file share.
    identity: Option<(u64, u64)>,
    /// For a file in a zip: the zip's path, joined with the file's.
    packed_as: Option<PathBuf>,
    size: u64,
    digest: OnceCell<Option<Digest>>,
    lines: OnceCell<HashSet<Vec<u8>>>,
    code: OnceCell<Vec<String>>,
}

impl Content {
    pub fn of(data: &Data) -> Self {
        let mut identity = None;
        let size = match data {
            Data::Bytes(bytes) => bytes.len() as u64,
            // A file that cannot be read reaches nobody, and the run that needs it reports that.
            Data::File(path) => path.metadata().map_or(0, |file| {
                identity = Some((file.dev(), file.ino()));
                file.len()
            }),
        };
        Self {
            data: data.clone(),
            identity,
            packed_as: None,
            size,
            digest: OnceCell::new(),
            lines: OnceCell::new(),
            code: OnceCell::new(),
        }
    }

    pub fn of_file(path: &Path) -> Self {
        Self::of(&Data::File(path.to_owned()))
    }

    /// The file, and if it is a zip, all that it holds.
    pub fn of_file_and_packed(path: &Path) -> Vec<Self> {
        let mut contents = vec![Self::of_file(path)];
        contents.extend(Self::of_packed(path));
        contents
    }

    /// Each file that can be read from the zip. Empty for any other kind of file.
    pub fn of_packed(zip: &Path) -> Vec<Self> {
        if !zip.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            return Vec::new();
        }
        // A damaged zip may be an exercise's data, and is compared as a whole.
        let Ok((mut archive, files)) = Archive::open(zip, ZIP_LIMITS) else { return Vec::new() };
        let mut contents = Vec::new();
        for file in files {
            let packed_as = Some(zip.join(file.name.trim_start_matches('/')));
            let Some(bytes) = archive.read(file, LARGEST_PACKED) else { continue };
            let mut content = Self { packed_as, ..Self::of(&Data::Bytes(bytes)) };
            // A large file is compared only by its digest, so its bytes need not stay in memory.
            if content.size > LARGEST_TEXT.0 {
                content.digest();
                content.data = Data::NOTHING;
            }
            contents.push(content);
        }
        contents
    }

    pub fn path(&self) -> &Path {
        self.packed_as.as_deref().unwrap_or(self.data.place())
    }

    /// Empty for a text that is written in the settings.
    pub fn file_name(&self) -> String {
        self.packed_as.as_deref().or(self.data.file()).map(name_of).unwrap_or_default()
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.identity.is_some() && self.identity == other.identity
    }

    /// Whether both hold the same, apart from their encoding, line ends and outer white space.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        if self.size.min(other.size) > LARGEST_TEXT.0 && self.size != other.size {
            return false;
        }
        // UTF-16 with CRLF takes up to four times the room.
        let are_near_in_size = self.size.max(other.size) <= 4 * self.size.min(other.size);
        are_near_in_size && self.digest().is_some() && self.digest() == other.digest()
    }

    /// The lines that both have, but for short ones.
    pub fn shared_lines<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Vec<u8>> {
        self.lines().intersection(other.lines())
    }

    /// The long lines of `other` that are part of a line here, as in the log of a run of `other`.
    pub fn quoted_lines<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Vec<u8>> {
        let mut text = Vec::new();
        if self.size <= LARGEST_TEXT.0 {
            text = self.data.read(ReadAs::Text).unwrap_or_default();
        }
        let long_lines = other.lines().iter().filter(|line| line.len() >= SHORTEST_QUOTE);
        long_lines.filter(move |line| memchr::memmem::find(&text, line).is_some())
    }

    /// Whether it may be an archive, a document or compiled code, whose content cannot be compared.
    pub fn is_binary(&self) -> bool {
        let start = self.data.open(ReadAs::Text).and_then(|file| read_at_most(file, SNIFFED_BYTES));
        start.is_ok_and(|start| start.contains(&0))
    }

    /// Whether both are one program, apart from blank lines and lines that are comments.
    pub fn is_same_code(&self, other: &Self) -> bool {
        if self.size.max(other.size) > LARGEST_TEXT.0 || self.is_too_short_to_tell() {
            return false;
        }
        !self.code().is_empty() && self.code() == other.code()
    }

    fn code(&self) -> &[String] {
        self.code.get_or_init(|| self.read_code())
    }

    fn read_code(&self) -> Vec<String> {
        let is_comment = |line: &str| COMMENT_STARTS.iter().any(|start| line.starts_with(start));
        let text = decode(&self.data.read(ReadAs::Text).unwrap_or_default());
        let lines = text.lines().map(str::trim_end);
        lines
            .filter(|line| !line.is_empty() && !is_comment(line.trim()))
            .map(str::to_owned)
            .collect()
    }

    pub fn is_too_short_to_tell(&self) -> bool {
        self.digest().is_none()
    }

    fn digest(&self) -> Option<Digest> {
        *self.digest.get_or_init(|| {
            if self.size > LARGEST_TEXT.0 {
                return self.data.digest().ok();
            }
            let text = self.data.read(ReadAs::Text).ok()?;
            let text = text.trim_ascii();
            if text.len() < SHORTEST_TEXT {
                return None;
            }
            Some(Hasher::new().bytes(text).finish())
        })
    }

    pub fn lines(&self) -> &HashSet<Vec<u8>> {
        self.lines.get_or_init(|| {
            if self.size > LARGEST_TEXT.0 {
                return HashSet::new();
            }
            let text = self.data.read(ReadAs::Text).unwrap_or_default();
            let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            lines.filter(|line| line.len() >= SHORTEST_LINE).map(<[u8]>::to_vec).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Content {
        Content::of(&Data::Bytes(text.into()))
    }

    #[test]
    fn a_copy_may_differ_in_its_line_ends_and_its_mark() {
        assert!(text("\u{feff}12 7\r\n19\r\n").is_copy_of(&text("12 7\n19")));
        assert!(!text("12 7\n18\n").is_copy_of(&text("12 7\n19\n")));
    }

    #[test]
    fn short_texts_are_no_copies() {
        assert!(!text("YES\n").is_copy_of(&text("YES\n")));
    }
}
