//! General utilities that know nothing of judging: errors, text, units, files, digests, archives.

pub mod archive;
pub mod command_line;
#[cfg(test)]
pub mod damage;
pub mod digest;
pub mod error;
pub mod files;
pub mod glob;
pub mod groups;
pub mod pattern;
pub mod stamp;
pub mod sync;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod threads;
pub mod toml_file;
pub mod units;
pub mod values;
