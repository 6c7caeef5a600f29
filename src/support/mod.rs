//! General utilities that know nothing of judging: errors, text, units, files, commands, digests,
//! archives and threads.

pub mod archive;
pub mod command;
pub mod digest;
pub mod error;
pub mod files;
pub mod groups;
pub mod interval;
pub mod literal;
pub mod settings;
pub mod signs;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod threads;
pub mod units;
