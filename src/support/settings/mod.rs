//! Reads settings files, with errors that point at the line.

pub mod deduction;
pub mod toml_file;
pub mod values;
