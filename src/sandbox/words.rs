//! Serializes a job's command and environment. Left to itself, serde takes each word apart byte by
//! byte, which costs a tiny run a fiftieth of its time.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::collect::CollectVec;

struct Whole<'a>(&'a OsStr);

impl Serialize for Whole<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(self.0.as_bytes())
    }
}

fn word(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).to_owned()
}

pub mod list {
    use super::*;

    pub fn serialize<S: Serializer>(words: &[OsString], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(words.iter().map(|it| Whole(it)))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<OsString>, D::Error> {
        Ok(Vec::<&[u8]>::deserialize(from)?.iter().map(|it| word(it)).collect_vec())
    }
}

pub mod pairs {
    use super::*;

    type Pair = (OsString, OsString);

    pub fn serialize<S: Serializer>(pairs: &[Pair], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(pairs.iter().map(|(name, value)| (Whole(name), Whole(value))))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Pair>, D::Error> {
        let pairs = Vec::<(&[u8], &[u8])>::deserialize(from)?;
        Ok(pairs.iter().map(|(name, value)| (word(name), word(value))).collect_vec())
    }
}
