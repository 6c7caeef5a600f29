//! Looks for inputs beyond a problem's cases: `stress` searches, `oracle` judges, `shrink` simplifies.

mod input;
pub mod oracle;
pub mod shrink;
pub mod stress;
