//! Entering the namespaces of level `full`, and choosing the user that programs run as.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::Range;

use rustix::process::{
    self, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions, getegid, geteuid,
};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use crate::sandbox::Context;
use crate::sandbox::supervise::caps::Cap;
use crate::sandbox::sys::linux as sys;

pub const OLD_KERNEL: &str = "full isolation needs Linux 5.14 or later";
pub const NO_PROCESS_CAP: &str =
    "root has no other user to change to here, and the kernel does not cap root's processes";

/// Processes and threads at one time, for each run.
const MAX_TASKS: u64 = 256;
/// Root's programs run as this id plus their helper's process id: far above people's accounts.
const FIRST_SPARE_ID: u32 = 0x7000_0000;
const NOBODY: u32 = 65534;
/// Inside the namespace, whoever is not root loses all capabilities on starting a program.
const ID_FOR_SOLE_ROOT: u32 = 1000;

/// The programs' user and group, as seen inside.
#[derive(Clone, Copy)]
pub struct Identity {
    pub user: u32,
    pub group: u32,
    /// Whether that is someone other than who started the grader.
    pub is_another_user: bool,
}

/// Forks. The child returns as the first process of new namespaces, with every capability in
/// them. The parent waits for it and exits, unless it has an error to return.
pub fn enter() -> io::Result<Identity> {
    require_kernel()?;
    let (identity, maps) = plan_ids()?;
    let (mut mapped, mut tell_mapped) = io::pipe()?;
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS;
    let Some(child) = sys::fork_into(namespaces).context("create namespaces")? else {
        drop(tell_mapped);
        mapped.read_exact(&mut [0])?;
        return Ok(identity);
    };
    let result = write_maps(child, identity, &maps).and_then(|()| tell_mapped.write_all(&[0]));
    if result.is_err() {
        process::kill_process(child, Signal::KILL)?;
    }
    let ended = process::waitpid(Some(child), WaitOptions::empty())?;
    result.context("map user ids")?;
    std::process::exit(ended.and_then(|(_, status)| status.exit_status()).unwrap_or(1))
}

/// Since 5.14 each user namespace counts its own processes, so no run can use up another's cap.
fn require_kernel() -> io::Result<()> {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let numbers = release.split(|c: char| !c.is_ascii_digit()).map(|it| it.parse().unwrap_or(0u32));
    if numbers.take(2).lt([5, 14]) { Err(io::Error::other(OLD_KERNEL)) } else { Ok(()) }
}

/// Also gives the texts of `uid_map` and `gid_map`.
fn plan_ids() -> io::Result<(Identity, [String; 2])> {
    let own = [geteuid().as_raw(), getegid().as_raw()];
    if geteuid().is_root() {
        let ranges = [own_ids("/proc/self/uid_map")?, own_ids("/proc/self/gid_map")?];
        let spare = |ids: &[Range<u32>]| {
            let wanted = [FIRST_SPARE_ID + std::process::id(), NOBODY];
            wanted.into_iter().find(|id| ids.iter().any(|range| range.contains(id)))
        };
        if let (Some(user), Some(group)) = (spare(&ranges[0]), spare(&ranges[1])) {
            // Everyone stays who they are, so that root can mount from anyone's closed folder.
            let line = |ids: &Range<u32>| format!("{0} {0} {1}\n", ids.start, ids.len());
            let maps = ranges.map(|ranges| ranges.iter().map(line).collect());
            return Ok((Identity { user, group, is_another_user: true }, maps));
        }
    }
    let [user, group] = own.map(|id| if id == 0 { ID_FOR_SOLE_ROOT } else { id });
    let maps = [format!("{user} {} 1", own[0]), format!("{group} {} 1", own[1])];
    Ok((Identity { user, group, is_another_user: false }, maps))
}

/// The ids that exist in the current user namespace.
fn own_ids(map: &str) -> io::Result<Vec<Range<u32>>> {
    let range = |line: &str| {
        let mut numbers = line.split_ascii_whitespace().map(|it| it.parse::<u32>().ok());
        let first = numbers.next()??;
        Some(first..first.checked_add(numbers.nth(1)??)?)
    };
    let text = fs::read_to_string(map).context(format_args!("read {map}"))?;
    Ok(text.lines().filter_map(range).collect::<Vec<_>>())
}

fn write_maps(child: Pid, identity: Identity, [users, groups]: &[String; 2]) -> io::Result<()> {
    if !identity.is_another_user {
        fs::write(format!("/proc/{child}/setgroups"), "deny")?;
    }
    fs::write(format!("/proc/{child}/uid_map"), users)?;
    fs::write(format!("/proc/{child}/gid_map"), groups)
}

impl Identity {
    /// Becomes the programs' user, under their cap on processes. This process keeps its
    /// capabilities; they do not.
    pub fn switch_to(self) -> io::Result<()> {
        if self.is_another_user {
            let (user, group) = (Uid::from_raw(self.user), Gid::from_raw(self.group));
            thread::set_keep_capabilities(true)?;
            if !process::getgroups()?.is_empty() {
                thread::set_thread_groups(&[]).context("leave root's groups")?;
            }
            thread::set_thread_res_gid(group, group, group).context("change group")?;
            thread::set_thread_res_uid(user, user, user).context("change user")?;
            let sets = thread::capabilities(None)?;
            thread::set_capabilities(None, CapabilitySets { effective: sets.permitted, ..sets })?;
            require_process_cap()?;
        }
        Cap::new(Resource::Nproc, MAX_TASKS + 1).apply()
    }
}

/// Tries the cap out: who is root to the kernel does not show from inside a user namespace.
pub fn require_process_cap() -> io::Result<()> {
    let limit = process::getrlimit(Resource::Nproc);
    process::setrlimit(Resource::Nproc, Rlimit { current: Some(1), ..limit })?;
    match sys::fork_into(0) {
        Err(error) if error.raw_os_error() == Some(libc::EAGAIN) => Ok(()),
        Ok(None) => std::process::exit(0),
        _ => Err(io::Error::other(NO_PROCESS_CAP)),
    }
}

/// Lets programs read and run files that are closed to their user. All mounts that they did not
/// get to write in are read-only, so it lets them do no more.
pub fn let_programs_read_closed_files() -> io::Result<()> {
    let inheritable = CapabilitySet::DAC_OVERRIDE;
    thread::set_capabilities(None, CapabilitySets { inheritable, ..thread::capabilities(None)? })?;
    Ok(thread::configure_capability_in_ambient_set(inheritable, true)?)
}
