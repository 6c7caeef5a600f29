//! A digest that is written into a report, for a later run of ojudge to compare with its own.

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

/// Raise this whenever the same problem, program or setting would get another digest.
const VERSION: &str = "3";
/// The version of digests that were stored without one.
const FIRST_VERSION: &str = "1";

/// Written as `VERSION:HEX`. The version says how the thing was turned into a digest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StoredDigest(String);

/// What two digests tell about the things that they were made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestMatch {
    Same,
    Different,
    /// The digests differ, but so do their versions, which may be the only reason.
    Unknown,
}

impl StoredDigest {
    pub fn version(&self) -> &str {
        self.0.split_once(':').map_or(FIRST_VERSION, |(version, _)| version)
    }

    fn hex(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, hex)| hex)
    }

    pub fn compare(&self, other: &Self) -> DigestMatch {
        if self.hex() == other.hex() {
            DigestMatch::Same
        } else if self.version() == other.version() {
            DigestMatch::Different
        } else {
            DigestMatch::Unknown
        }
    }
}

impl From<Digest> for StoredDigest {
    fn from(digest: Digest) -> Self {
        Self(format!("{VERSION}:{digest}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(one: &str, other: &str) -> DigestMatch {
        StoredDigest(one.to_owned()).compare(&StoredDigest(other.to_owned()))
    }

    #[test]
    fn only_digests_of_one_version_show_a_change() {
        assert_eq!(compare("2:aa", "2:aa"), DigestMatch::Same);
        assert_eq!(compare("aa", "2:aa"), DigestMatch::Same);
        assert_eq!(compare("2:aa", "2:bb"), DigestMatch::Different);
        assert_eq!(compare("aa", "bb"), DigestMatch::Different);
        assert_eq!(compare("aa", "2:bb"), DigestMatch::Unknown);
        assert_eq!(compare("3:aa", "2:bb"), DigestMatch::Unknown);
    }
}
