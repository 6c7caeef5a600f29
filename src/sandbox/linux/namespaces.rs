//! Entering the namespaces of level `full`, and choosing the user that programs run as.

use std::fs;
use std::io::{self, Read, Write};
use std::ops::Range;

use rustix::process::{
    self, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions, getegid, geteuid,
};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::enter_error::EnterError;
use crate::sandbox::Context;
use crate::sandbox::supervise::caps::{Cap, MAX_TASKS};
use crate::sandbox::sys::linux::{Forked, fork_into};

/// Root's programs run as this id plus their helper's process id: far above people's accounts.
const FIRST_SPARE_ID: u32 = 0x7000_0000;
const NOBODY: u32 = 65534;
/// Root's id inside the namespace, where it has no other user to change to. Whoever is not 0 there
/// loses all capabilities on starting a program.
const ID_FOR_SOLE_ROOT: u32 = 1000;

/// The programs' user and group, as seen inside.
#[derive(Clone, Copy)]
pub struct Identity {
    pub user: u32,
    pub group: u32,
    /// Whether that is someone other than who started the grader.
    pub is_another_user: bool,
}

/// Who programs will be, and the texts of the `uid_map` and `gid_map` that allow it.
struct IdMaps {
    identity: Identity,
    users: String,
    groups: String,
}

/// Forks. The child returns as the first process of new namespaces, with every capability in
/// them. The parent waits for the child and exits, unless it has an error to return.
pub fn enter() -> Result<Identity, EnterError> {
    require_kernel()?;
    let maps = plan_ids()?;
    // Only the parent can write the child's maps, and says on this pipe when it has.
    let (mut mapped_reader, mut mapped_writer) = io::pipe()?;
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS;
    let Forked::InParent { child } = fork_into(namespaces).context("create namespaces")? else {
        drop(mapped_writer);
        mapped_reader.read_exact(&mut [0])?;
        return Ok(maps.identity);
    };
    let mapped = maps.write_for(child).and_then(|()| mapped_writer.write_all(&[0]));
    if mapped.is_err() {
        process::kill_process(child, Signal::KILL)?;
    }
    let ended = process::waitpid(Some(child), WaitOptions::empty())?;
    mapped.context("map user ids")?;
    std::process::exit(ended.and_then(|(_, status)| status.exit_status()).unwrap_or(1))
}

/// Since 5.14 each user namespace counts its own processes, so no run can use up another's cap.
fn require_kernel() -> Result<(), EnterError> {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release
        .split(|character: char| !character.is_ascii_digit())
        .take(2)
        .map(|number| number.parse().unwrap_or(0))
        .collect();
    if version < vec![5, 14] {
        return Err(EnterError::OldKernel);
    }
    Ok(())
}

fn plan_ids() -> io::Result<IdMaps> {
    if geteuid().is_root()
        && let Some(maps) = plan_another_user()?
    {
        return Ok(maps);
    }
    let own_user = geteuid().as_raw();
    let own_group = getegid().as_raw();
    let user = if own_user == 0 { ID_FOR_SOLE_ROOT } else { own_user };
    let group = if own_group == 0 { ID_FOR_SOLE_ROOT } else { own_group };
    Ok(IdMaps {
        identity: Identity { user, group, is_another_user: false },
        users: format!("{user} {own_user} 1"),
        groups: format!("{group} {own_group} 1"),
    })
}

/// For root. `None` if its user namespace has no spare id.
fn plan_another_user() -> io::Result<Option<IdMaps>> {
    let users = existing_ids("/proc/self/uid_map")?;
    let groups = existing_ids("/proc/self/gid_map")?;
    let Some(user) = spare_id(&users) else { return Ok(None) };
    let Some(group) = spare_id(&groups) else { return Ok(None) };
    Ok(Some(IdMaps {
        identity: Identity { user, group, is_another_user: true },
        // Everyone stays who they are, so that root can mount from anyone's closed folder.
        users: map_to_themselves(&users),
        groups: map_to_themselves(&groups),
    }))
}

fn spare_id(existing: &[Range<u32>]) -> Option<u32> {
    let wanted = [FIRST_SPARE_ID + std::process::id(), NOBODY];
    wanted.into_iter().find(|id| existing.iter().any(|range| range.contains(id)))
}

fn map_to_themselves(ranges: &[Range<u32>]) -> String {
    ranges.iter().map(|range| format!("{0} {0} {1}\n", range.start, range.len())).collect()
}

/// The ids that exist in the current user namespace.
fn existing_ids(map: &str) -> io::Result<Vec<Range<u32>>> {
    let text = fs::read_to_string(map).context(format_args!("read {map}"))?;
    Ok(text.lines().filter_map(ids_of_map_line).collect())
}

/// A line holds the first id inside the namespace, the first outside it, and how many there are.
fn ids_of_map_line(line: &str) -> Option<Range<u32>> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    let [inside, _outside, count] = fields[..] else { return None };
    let first: u32 = inside.parse().ok()?;
    Some(first..first.checked_add(count.parse().ok()?)?)
}

impl IdMaps {
    fn write_for(&self, child: Pid) -> io::Result<()> {
        // An ordinary user may write `gid_map` only once `setgroups` is denied.
        if !self.identity.is_another_user {
            fs::write(format!("/proc/{child}/setgroups"), "deny")?;
        }
        fs::write(format!("/proc/{child}/uid_map"), &self.users)?;
        fs::write(format!("/proc/{child}/gid_map"), &self.groups)
    }
}

impl Identity {
    /// Becomes the programs' user, under their cap on processes. This process keeps its
    /// capabilities; they do not.
    pub fn switch_to(self) -> io::Result<()> {
        if self.is_another_user {
            let user = Uid::from_raw(self.user);
            let group = Gid::from_raw(self.group);
            thread::set_keep_capabilities(true)?;
            if !process::getgroups()?.is_empty() {
                thread::set_thread_groups(&[]).context("leave root's groups")?;
            }
            thread::set_thread_res_gid(group, group, group).context("change group")?;
            thread::set_thread_res_uid(user, user, user).context("change user")?;
            let sets = thread::capabilities(None)?;
            thread::set_capabilities(None, CapabilitySets { effective: sets.permitted, ..sets })?;
            require_process_cap().map_err(io::Error::other)?;
        }
        // The helper itself is one more.
        Cap::new(Resource::Nproc, MAX_TASKS + 1).apply()
    }
}

/// Checks that `RLIMIT_NPROC` stops a fork. The kernel exempts its real root, and whether this
/// process is that user does not show from inside a user namespace.
pub fn require_process_cap() -> Result<(), EnterError> {
    let limit = process::getrlimit(Resource::Nproc);
    process::setrlimit(Resource::Nproc, Rlimit { current: Some(1), ..limit })?;
    match fork_into(0) {
        Err(error) if error.raw_os_error() == Some(libc::EAGAIN) => Ok(()),
        Ok(Forked::InChild) => std::process::exit(0),
        _ => Err(EnterError::NoProcessCap),
    }
}

/// Lets programs read and run files that are closed to their user. `CAP_DAC_OVERRIDE` lets them do
/// no more, since every mount but their own folders is read-only.
pub fn let_programs_read_closed_files() -> io::Result<()> {
    let inheritable = CapabilitySet::DAC_OVERRIDE;
    thread::set_capabilities(None, CapabilitySets { inheritable, ..thread::capabilities(None)? })?;
    Ok(thread::configure_capability_in_ambient_set(inheritable, true)?)
}
