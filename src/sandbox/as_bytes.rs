//! Serializes a job's command and environment. Left to itself, serde takes them apart byte by byte,
//! which is slow enough to show in a tiny run.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub mod block {
    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        Ok(<&[u8]>::deserialize(from)?.to_vec())
    }
}

pub mod words {
    use super::*;

    #[derive(Serialize)]
    struct Word<'a>(#[serde(with = "block")] &'a [u8]);

    pub fn serialize<S: Serializer>(words: &[OsString], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(words.iter().map(|it| Word(it.as_bytes())))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<OsString>, D::Error> {
        let words = Vec::<&[u8]>::deserialize(from)?;
        Ok(words.iter().map(|it| OsStr::from_bytes(it).to_owned()).collect::<Vec<_>>())
    }
}
