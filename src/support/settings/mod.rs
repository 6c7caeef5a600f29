//! Reads settings files, with errors that point at the line.

pub mod toml_file;
pub mod values;
