//! The files outside the layout that the helper opens for a program to read: those of its own
//! processes in `/proc`, and made-up lists of users, groups and hosts.

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use rustix::fs::{self, Mode, OFlags, ResolveFlags};
use rustix::process::{self, Pid};

use super::caller::Caller;
use super::places::{Place, path_of_descriptor};
use super::run::Run;
use crate::model::Isolation;
use crate::sandbox::input_file;
use crate::sandbox::sys::linux::is_in_group;

/// `None` leaves the call to the kernel.
pub fn open(path: &Path, flags: OFlags, caller: &Caller, run: &Run) -> Option<OwnedFd> {
    if let Some(text) = made_up_text(path, run) {
        let sealed = input_file(&mut text.as_bytes()).ok()?;
        return fs::open(path_of_descriptor(sealed.as_fd()), OFlags::CLOEXEC, Mode::empty()).ok();
    }
    // Under `full`, a program has a `/proc` of its own.
    if run.level() == Isolation::Full {
        return None;
    }
    open_in_proc(path.strip_prefix("/proc").ok()?, flags, caller, run)
}

/// Whether `path` is one of the machine's settings that a program may not read. Tools do without
/// one that is absent, as it is under `full`, but give up on Landlock's "permission denied".
pub fn is_withheld_setting(path: &Path, run: &Run) -> bool {
    let is_withheld =
        |path: &Path| path.starts_with("/etc") && matches!(run.places.of(path), Place::Outside);
    run.level() == Isolation::Partial
        && is_withheld(path)
        && made_up_text(path, run).is_none()
        && path.canonicalize().is_ok_and(|real| is_withheld(&real))
}

fn made_up_text(path: &Path, run: &Run) -> Option<String> {
    let user = process::getuid().as_raw();
    let group = process::getgid().as_raw();
    match path.to_str()? {
        "/etc/passwd" if run.level() == Isolation::Partial => {
            let home = run.places.scratch().display();
            Some(format!("sandbox:x:{user}:{group}::{home}:/bin/sh\n"))
        }
        "/etc/group" => Some(format!("sandbox:x:{group}:\n")),
        // Otherwise looking up its own machine's name would be a program's use of the network.
        "/etc/hosts" => Some(format!("127.0.0.1 localhost {}\n", host_name())),
        "/etc/hostname" => Some(format!("{}\n", host_name())),
        _ => None,
    }
}

fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Landlock's rule covers only the first process's folder, since it is made as the program starts.
fn open_in_proc(path: &Path, flags: OFlags, caller: &Caller, run: &Run) -> Option<OwnedFd> {
    let mut parts = path.iter();
    let id = match parts.next()?.to_str()? {
        "self" => caller.process()?,
        "thread-self" => caller.thread(),
        number => number.parse().ok()?,
    };
    let id = Pid::from_raw(i32::try_from(id).ok()?)?;
    let folder = fs::open(format!("/proc/{id}"), OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
    let folder = folder.ok()?;
    // No process leaves or joins the run's group. Should the id have passed to one of its members
    // just now, the folder is that of a process that has gone, and opens nothing.
    if !is_in_group(id, run.leader) {
        return None;
    }
    let flags = (flags & (OFlags::DIRECTORY | OFlags::NOFOLLOW)) | OFlags::CLOEXEC;
    let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_MAGICLINKS;
    fs::openat2(folder, Path::new(".").join(parts.as_path()), flags, Mode::empty(), resolve).ok()
}
