//! The file tree of level `full`: an empty root, with the layout mounted into it read-only.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};

use libc::{MOUNT_ATTR_NODEV, MOUNT_ATTR_NOSUID, MOUNT_ATTR_RDONLY};
use rustix::fs::CWD;
use rustix::mount::{
    self, MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags,
};

use super::layout::{Appearance, DEVICES, Layout, TEMPORARY};
use super::namespaces::Identity;
use crate::sandbox::Context;
use crate::sandbox::job::{MAX_FILES, MIN_SCRATCH};
use crate::sandbox::sys::linux::{Mounts, restrict_mount};
use crate::support::files::walk::readable_children;
use crate::support::units::ByteSize;

pub const SCRATCH: &str = "/ojudge-scratch";
/// Where the machine's own tree is, until the layout has been mounted from it.
const HOST: &str = "/ojudge-host";

const TEMPORARY_SIZE: ByteSize = ByteSize::mib(64);
/// Room for files that were put grows in such steps, so that few runs need a remount.
const ROOM_STEP: ByteSize = ByteSize::mib(16);
const READ_ONLY: u64 = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;
const TMPFS_FLAGS: MountFlags =
    MountFlags::NOSUID.union(MountFlags::NODEV).union(MountFlags::NOATIME);

pub struct Root {
    identity: Identity,
    /// The PID namespace's `ns_last_pid`, where the kernel lets it be set.
    last_pid: Option<File>,
    scratch_size: u64,
    /// The room that the files put for the next run take at most.
    put_size: u64,
}

impl Root {
    /// Does all that does not depend on the layout, so that a machine's refusal shows early.
    pub fn begin(identity: Identity) -> io::Result<Self> {
        pivot_to_empty_root()?;
        let last_pid = mount_proc()?;
        mount_devices()?;
        let root = Self { identity, last_pid, scratch_size: MIN_SCRATCH.0, put_size: 0 };
        root.mount_writable(Path::new(SCRATCH), MIN_SCRATCH)?;
        Ok(root)
    }

    /// Mounts the layout, and unmounts all else. Gives the programs' own temporary folders.
    pub fn finish(&self, layout: &Layout) -> io::Result<Vec<&'static Path>> {
        let mut temporary = Vec::new();
        for folder in TEMPORARY.map(Path::new) {
            // Where the layout shows the machine's own folder, programs get that instead.
            if !layout.shows(folder) {
                self.mount_writable(folder, TEMPORARY_SIZE)?;
                temporary.push(folder);
            }
        }
        // These stay writable until everything below them has its mount point.
        let mut to_make_read_only = vec![Path::new("/")];
        for (path, appearance) in layout.paths() {
            match appearance {
                Appearance::Shown(_) => bind(&on_host(path), path, READ_ONLY)?,
                Appearance::Hidden if path.is_dir() => {
                    tmpfs(path, "mode=755")?;
                    to_make_read_only.push(path);
                }
                // A device on a mount that allows none cannot be opened.
                Appearance::Hidden => bind(Path::new("/dev/null"), path, READ_ONLY)?,
                Appearance::Link(target) => {
                    make_parent(path)?;
                    symlink(target, path)?;
                }
                Appearance::EmptyFolder => fs::create_dir_all(path)?,
            }
        }
        for path in temporary.iter().flat_map(|folder| readable_children(folder)) {
            pin(&path).context(format_args!("mount {}", path.display()))?;
        }
        self.write_passwd(layout)?;
        mount::unmount(HOST, UnmountFlags::DETACH).context("let go of the machine's files")?;
        fs::remove_dir(HOST)?;
        for path in to_make_read_only {
            restrict(path, READ_ONLY, Mounts::OnlyTop)?;
        }
        Ok(temporary)
    }

    /// Runtimes look their user up, and fail if there is none.
    fn write_passwd(&self, layout: &Layout) -> io::Result<()> {
        let Identity { user, group, .. } = self.identity;
        let file = Path::new("/etc/passwd");
        if layout.shows(file) {
            return Ok(());
        }
        make_parent(file)?;
        fs::write(file, format!("sandbox:x:{user}:{group}::{SCRATCH}:/bin/sh\n"))
    }

    fn mount_writable(&self, path: &Path, size: ByteSize) -> io::Result<()> {
        let Identity { user, group, .. } = self.identity;
        fs::create_dir(path)?;
        let options = format!("uid={user},gid={group},size={},nr_inodes={MAX_FILES}", size.0);
        tmpfs(path, &options)
    }

    pub fn make_room_to_put(&mut self, size: u64) -> io::Result<()> {
        self.put_size += size.next_multiple_of(rustix::param::page_size() as u64);
        self.resize_scratch(self.scratch_size.max(self.put_size))
    }

    /// Call it once the scratch folder holds only what was put.
    pub fn begin_run(&mut self, space: ByteSize) -> io::Result<()> {
        let put_size = std::mem::take(&mut self.put_size).next_multiple_of(ROOM_STEP.0);
        self.resize_scratch(space.0.saturating_add(put_size))?;
        if let Some(last_pid) = &self.last_pid {
            // Otherwise a program's id would tell how many processes the runs before it had started.
            last_pid.write_at(b"1", 0).context("reset process ids")?;
        }
        Ok(())
    }

    fn resize_scratch(&mut self, size: u64) -> io::Result<()> {
        if size != self.scratch_size {
            mount::mount_remount(SCRATCH, TMPFS_FLAGS, format!("size={size}"))
                .context("resize the scratch folder")?;
            self.scratch_size = size;
        }
        Ok(())
    }
}

/// Makes an empty tmpfs the root, with the machine's tree below it at [`HOST`].
fn pivot_to_empty_root() -> io::Result<()> {
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).context("make mounts private")?;
    // Any folder would do: `pivot_root` takes the mount off it again.
    tmpfs(Path::new("/dev"), "mode=755")?;
    let host = format!("/dev{HOST}");
    fs::create_dir(&host)?;
    rustix::process::pivot_root("/dev", host).context("change the root folder")?;
    std::env::set_current_dir("/")
}

/// Mounts a read-only `/proc`. Gives `ns_last_pid`, open for writing, if it can be set.
fn mount_proc() -> io::Result<Option<File>> {
    fs::create_dir("/proc")?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable").context("mount /proc")?;
    let last_pid = match File::options().write(true).open("/proc/sys/kernel/ns_last_pid") {
        Ok(counter) if counter.write_at(b"1", 0).is_ok() => Some(counter),
        _ => None,
    };
    // A mount with a file open for writing cannot be made read-only, but a second one can.
    bind(Path::new("/proc"), Path::new("/proc"), READ_ONLY)?;
    Ok(last_pid)
}

fn mount_devices() -> io::Result<()> {
    for device in DEVICES.map(Path::new) {
        bind(&on_host(device), device, READ_ONLY & !MOUNT_ATTR_NODEV)?;
    }
    symlink("/proc/self/fd", "/dev/fd")?;
    for (fd, name) in ["stdin", "stdout", "stderr"].iter().enumerate() {
        symlink(format!("/proc/self/fd/{fd}"), format!("/dev/{name}"))?;
    }
    Ok(())
}

/// Whether another user would be kept from `path`, or from what lies directly in it: as with
/// everything that root makes under a strict umask.
pub fn is_closed_to_others(path: &Path) -> bool {
    if path.ancestors().any(only_owner_may_use) {
        return true;
    }
    // A folder such as `/usr/bin` is large, and is meant for everyone.
    if path.parent() == Some(Path::new("/usr")) {
        return false;
    }
    readable_children(path).any(|child| only_owner_may_use(&child))
}

/// Whether the mode lets the owner read or execute, where it does not let others.
fn only_owner_may_use(path: &Path) -> bool {
    const READ_AND_EXECUTE: u32 = 0o5;
    let Ok(metadata) = path.symlink_metadata() else { return false };
    let owner = (metadata.mode() >> 6) & READ_AND_EXECUTE;
    let others = metadata.mode() & READ_AND_EXECUTE;
    owner & !others != 0
}

fn on_host(path: &Path) -> PathBuf {
    Path::new(HOST).join(path.strip_prefix("/").unwrap_or(path))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn tmpfs(path: &Path, options: &str) -> io::Result<()> {
    mount::mount("tmpfs", path, "tmpfs", TMPFS_FLAGS, CString::new(options)?.as_c_str())
        .context(format_args!("mount a tmpfs on {}", path.display()))
}

fn bind(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    try_bind(source, target, attributes).context(format_args!("mount {}", target.display()))
}

fn try_bind(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    if source.is_dir() {
        fs::create_dir_all(target)?;
    } else if !target.exists() {
        make_parent(target)?;
        File::create_new(target)?;
    }
    mount::mount_bind_recursive(source, target)?;
    restrict(target, attributes, Mounts::AllBelow)
}

/// Mounts a file, folder or link onto itself, read-only, so that it can be neither changed nor
/// removed although it lies in a writable folder.
fn pin(path: &Path) -> io::Result<()> {
    let copy = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
    let whole = OpenTreeFlags::AT_RECURSIVE | OpenTreeFlags::AT_SYMLINK_NOFOLLOW;
    let tree = mount::open_tree(CWD, path, copy | whole)?;
    mount::move_mount(tree, "", CWD, path, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
    restrict(path, READ_ONLY, Mounts::AllBelow)
}

fn restrict(path: &Path, attributes: u64, mounts: Mounts) -> io::Result<()> {
    restrict_mount(&CString::new(path.as_os_str().as_bytes())?, attributes, mounts)
}
