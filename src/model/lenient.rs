//! Reads an optional field whose values a later release may add to.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

/// Gives `None` for a value that this release does not know, so that its report opens all the same.
pub fn none_if_unreadable<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(serde_json::from_value(value).ok())
}
