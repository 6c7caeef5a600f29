//! Level `full`: namespaces, a file tree of its own, seccomp, and Landlock where there is one.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use super::enter_error::EnterError;
use super::filter;
use super::layout::{Layout, TMP};
use super::namespaces::{self, Identity};
use super::root::{self, Root};
use super::rules::{FIRST_ABI_TO_MOVE_FILES, Rules, landlock_abi};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::sys::{seccomp, signals};
use crate::sandbox::{Context, Job, Watch};

/// A helper inside its namespaces, before it knows the layout.
pub struct Entered {
    root: Root,
    identity: Identity,
}

pub struct Confined {
    root: Root,
    /// The Landlock ruleset of every run.
    ruleset: Option<OwnedFd>,
    /// The programs' own `/tmp` and `/dev/shm`.
    temporary_folders: Vec<Scratch>,
}

/// Returns in another process, the first of the new namespaces.
pub fn enter(watch: Watch) -> Result<Entered, EnterError> {
    let identity = namespaces::enter()?;
    // The first process of a namespace gets no other signal, unless it blocks or handles that one.
    signals::block_only(signals::CHILD);
    if !identity.is_another_user {
        namespaces::require_process_cap()?;
    }
    let root = Root::begin(identity)?;
    rustix::system::sethostname(b"sandbox").context("set the host name")?;
    if watch == Watch::Off {
        seccomp::install(&filter::full()?).context("use seccomp")?;
    }
    Ok(Entered { root, identity })
}

pub fn open_scratch() -> io::Result<Scratch> {
    Scratch::mounted_at(Path::new(root::SCRATCH))
}

impl Entered {
    pub fn confine(self, layout: &Layout) -> io::Result<Confined> {
        let Self { root, identity } = self;
        let temporary_paths = root.finish(layout)?;
        identity.switch_to()?;
        if identity.is_another_user && layout.asked_for().any(root::is_closed_to_others) {
            namespaces::let_programs_read_closed_files()?;
        }

        let mut writable = temporary_paths.clone();
        writable.push(Path::new(root::SCRATCH));
        // The mounts confine a program by themselves, so this level does not need Landlock.
        let ruleset = match landlock_abi() {
            Ok(abi) if abi >= FIRST_ABI_TO_MOVE_FILES => {
                Some(Rules::reading_everything(abi).ruleset(&writable)?)
            }
            _ => None,
        };
        let temporary_folders =
            temporary_paths.into_iter().map(Scratch::mounted_at).collect::<io::Result<_>>()?;
        Ok(Confined { root, ruleset, temporary_folders })
    }
}

impl Confined {
    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        self.root.make_room_to_put(size)
    }

    pub fn begin_run(&mut self, job: &Job) -> io::Result<()> {
        for folder in &mut self.temporary_folders {
            folder.begin_run()?;
        }
        self.root.begin_run(job.scratch_space())
    }

    pub fn temporary_folders(&self) -> &[Scratch] {
        &self.temporary_folders
    }

    pub fn tmp(&mut self) -> Option<&mut Scratch> {
        self.temporary_folders.iter_mut().find(|folder| folder.path() == Path::new(TMP))
    }

    pub fn ruleset(&self) -> Option<BorrowedFd<'_>> {
        self.ruleset.as_ref().map(AsFd::as_fd)
    }
}
