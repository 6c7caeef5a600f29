//! What one run of a program used.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::support::units::{ByteSize, millis};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Measurements {
    #[serde(rename = "cpu_ms", serialize_with = "to_ms", deserialize_with = "from_ms")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub cpu_time: Duration,
    #[serde(rename = "wall_ms", serialize_with = "to_ms", deserialize_with = "from_ms")]
    #[cfg_attr(test, schemars(with = "f64"))]
    pub wall_time: Duration,
    pub memory_kib: u64,
}

impl Measurements {
    pub fn cpu_ms(&self) -> f64 {
        millis(self.cpu_time)
    }

    pub fn wall_ms(&self) -> f64 {
        millis(self.wall_time)
    }

    /// The peak of resident memory.
    pub fn memory(&self) -> ByteSize {
        ByteSize::kib(self.memory_kib)
    }
}

fn to_ms<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    millis(*time).serialize(serializer)
}

fn from_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    f64::deserialize(deserializer).map(|ms| Duration::from_micros((ms * 1000.0).round() as u64))
}
