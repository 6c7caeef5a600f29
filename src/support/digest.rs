//! Content digests, for cache keys and for telling whether a file changed.

use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

/// 128 bits of BLAKE3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    pub fn of(content: impl io::Read) -> io::Result<Self> {
        let mut hasher = Hasher::new();
        hasher.0.update_reader(content)?;
        Ok(hasher.finish())
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        Self::of(fs::File::open(path)?)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl From<Digest> for u128 {
    fn from(digest: Digest) -> Self {
        digest.0
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&hex, 16).map(Self)
    }
}

/// Digests a sequence of fields. Each field's length counts, so `ab`, `c` differs from `a`, `bc`.
#[derive(Clone, Default)]
pub struct Hasher(blake3::Hasher);

impl Hasher {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    pub fn path(&mut self, path: &Path) -> &mut Self {
        self.bytes(path.as_os_str().as_encoded_bytes())
    }

    pub fn paths(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> &mut Self {
        for path in paths {
            self.path(path.as_ref());
        }
        self
    }

    pub fn digest(&mut self, digest: Digest) -> &mut Self {
        self.bytes(&digest.0.to_le_bytes())
    }

    /// A value as JSON. Give a tuple, or a type that is stored, so that no renaming changes a key.
    pub fn json(&mut self, value: &impl Serialize) -> &mut Self {
        self.bytes(&serde_json::to_vec(value).expect("a key is plain data"))
    }

    pub fn finish(&self) -> Digest {
        let mut bytes = [0; 16];
        self.0.finalize_xof().fill(&mut bytes);
        Digest(u128::from_be_bytes(bytes))
    }
}
