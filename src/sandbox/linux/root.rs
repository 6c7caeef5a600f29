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

use super::layout::{self, DEVICES, Entry, Layout};
use super::namespaces::Identity;
use crate::sandbox::Context;
use crate::sandbox::job::{MAX_FILES, MIN_SCRATCH};
use crate::sandbox::sys::linux as sys;
use crate::support::units::ByteSize;

pub const SCRATCH: &str = "/ojudge-scratch";
/// Where programs expect to write, besides their working folder.
const TEMPORARY: [&str; 2] = ["/tmp", "/dev/shm"];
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
    /// Where the kernel has one: the PID namespace's counter.
    last_pid: Option<File>,
    scratch_size: u64,
    /// What has been put for the next run takes no more than this.
    put_size: u64,
}

impl Root {
    /// Does all that does not depend on the layout, so that a machine's refusal shows early.
    pub fn begin(identity: Identity) -> io::Result<Self> {
        let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
        mount::mount_change("/", private).context("make mounts private")?;
        // Any folder would do: `pivot_root` takes the mount off it again.
        tmpfs(Path::new("/dev"), "mode=755")?;
        let host = format!("/dev{HOST}");
        fs::create_dir(&host)?;
        rustix::process::pivot_root("/dev", host).context("change the root folder")?;
        std::env::set_current_dir("/")?;

        fs::create_dir("/proc")?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount::mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable")
            .context("mount /proc")?;
        let last_pid = File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
        let last_pid = last_pid.filter(|counter| counter.write_at(b"1", 0).is_ok());
        // A mount with a file open for writing cannot be made read-only, but a second one can.
        bind(Path::new("/proc"), Path::new("/proc"), READ_ONLY)?;

        for device in DEVICES.map(Path::new) {
            bind(&on_host(device), device, READ_ONLY & !MOUNT_ATTR_NODEV)?;
        }
        symlink("/proc/self/fd", "/dev/fd")?;
        for (fd, name) in ["stdin", "stdout", "stderr"].iter().enumerate() {
            symlink(format!("/proc/self/fd/{fd}"), format!("/dev/{name}"))?;
        }
        let root = Self { identity, last_pid, scratch_size: MIN_SCRATCH.0, put_size: 0 };
        root.mount_writable(SCRATCH.as_ref(), MIN_SCRATCH)?;
        Ok(root)
    }

    /// Mounts the layout, and unmounts all else. Gives the temporary folders.
    pub fn finish(&self, layout: &Layout) -> io::Result<Vec<&'static Path>> {
        let mut temporary = Vec::from(TEMPORARY.map(Path::new));
        // Unless programs are to read the machine's own.
        temporary.retain(|folder| !layout.shows(folder));
        temporary.iter().try_for_each(|folder| self.mount_writable(folder, TEMPORARY_SIZE))?;
        let mut overlays = vec![Path::new("/")];
        for (path, entry) in layout.entries() {
            match entry {
                Entry::Shown { .. } => bind(&on_host(path), path, READ_ONLY)?,
                Entry::Hidden if path.is_dir() => {
                    tmpfs(path, "mode=755")?;
                    overlays.push(path);
                }
                // A device on a mount that allows none cannot be opened.
                Entry::Hidden => bind(Path::new("/dev/null"), path, READ_ONLY)?,
                Entry::Link(target) => make_parent(path).and_then(|()| symlink(target, path))?,
                Entry::EmptyFolder => fs::create_dir_all(path)?,
            }
        }
        for path in temporary.iter().flat_map(|folder| layout::children(folder)) {
            pin(&path).context(format_args!("mount {}", path.display()))?;
        }
        self.name_the_user(layout)?;
        mount::unmount(HOST, UnmountFlags::DETACH).context("let go of the machine's files")?;
        fs::remove_dir(HOST)?;
        overlays.into_iter().try_for_each(|path| restrict(path, READ_ONLY, false))?;
        Ok(temporary)
    }

    /// Runtimes look their user up, and fail if there is none.
    fn name_the_user(&self, layout: &Layout) -> io::Result<()> {
        let (Identity { user, group, .. }, file) = (self.identity, Path::new("/etc/passwd"));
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
            // Else a program's id would tell how many processes the runs before it had started.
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

/// Whether another user would be kept from `path`, or from what lies directly in it: as with
/// everything that root makes under a strict umask.
pub fn is_closed_to_others(path: &Path) -> bool {
    let is_closed = |path: &Path| {
        path.symlink_metadata().is_ok_and(|it| (it.mode() >> 6) & 0o5 & !it.mode() != 0)
    };
    // Such as `/usr/bin`, which is large and is meant for everyone.
    let is_the_systems = path.parent() == Some(Path::new("/usr"));
    path.ancestors().any(is_closed)
        || !is_the_systems && layout::children(path).any(|child| is_closed(&child))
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
    let attempt = || {
        if source.is_dir() {
            fs::create_dir_all(target)?;
        } else if !target.exists() {
            make_parent(target)?;
            File::create_new(target)?;
        }
        mount::mount_bind_recursive(source, target)?;
        restrict(target, attributes, true)
    };
    attempt().context(format_args!("mount {}", target.display()))
}

/// Mounts a file, folder or link onto itself, read-only, so that it can be neither changed nor
/// removed although it lies in a writable folder.
fn pin(path: &Path) -> io::Result<()> {
    let copy = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
    let whole = OpenTreeFlags::AT_RECURSIVE | OpenTreeFlags::AT_SYMLINK_NOFOLLOW;
    let tree = mount::open_tree(CWD, path, copy | whole)?;
    mount::move_mount(tree, "", CWD, path, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
    restrict(path, READ_ONLY, true)
}

fn restrict(path: &Path, attributes: u64, recursive: bool) -> io::Result<()> {
    sys::restrict_mount(&CString::new(path.as_os_str().as_bytes())?, attributes, recursive)
}
