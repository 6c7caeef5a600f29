//! The facts of one watched run that do not change while it lasts.

use std::os::fd::BorrowedFd;

use landlock::ABI;
use rustix::process::Pid;

use super::places::Places;
use crate::model::Isolation;
use crate::sandbox::linux::bpf::Assembler;

pub struct Run<'a> {
    pub places: Places<'a>,
    pub filter: &'a Assembler,
    /// `None` under `full`.
    pub landlock: Option<Landlock<'a>>,
    /// The program's first process.
    pub leader: Pid,
    pub largest_file: u64,
}

#[derive(Clone, Copy)]
pub struct Landlock<'a> {
    pub abi: ABI,
    /// The program's rules.
    pub ruleset: BorrowedFd<'a>,
}

impl Run<'_> {
    pub(super) fn level(&self) -> Isolation {
        if self.landlock.is_some() { Isolation::Partial } else { Isolation::Full }
    }
}
