//! A module for each command: its flags, its call into `workflow`, and what it prints.

pub mod audit;
pub mod completions;
pub mod doctor;
pub mod generate;
pub mod grade;
pub mod handout;
pub mod import;
pub mod init;
pub mod list;
pub mod man;
pub mod new;
pub mod report;
pub mod stress;
pub mod test;
pub mod verify;
