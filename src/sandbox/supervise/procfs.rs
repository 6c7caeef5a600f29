//! Reads processes, their children, their time and their memory from `/proc`.
//!
//! Where there is no such `/proc`, nothing is found.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Pid, getpid};

use crate::sandbox::sys::measure;
use crate::support::units::ByteSize;

// Fields of `/proc/PID/stat`, numbered as in proc_pid_stat(5).
const STATE: usize = 3;
const PARENT: usize = 4;
const USER_TIME: usize = 14;
const SYSTEM_TIME: usize = 15;
const CHILDREN_USER_TIME: usize = 16;
const CHILDREN_SYSTEM_TIME: usize = 17;
const THREAD_COUNT: usize = 20;
const START_TIME: usize = 22;
const RESIDENT_PAGES: usize = 24;

/// Some kernels are built without the `children` files, and then all of `/proc` has to be read.
static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

/// A process as it was when it was read.
pub struct Process {
    pub pid: Pid,
    parent: Option<Pid>,
    /// With the id, this tells a process from a later one.
    pub started: u64,
    threads: u64,
    /// Running, or waiting for a core or a disk.
    pub is_runnable: bool,
    pub own_time: Duration,
    /// The CPU time of the children that the process has waited for.
    pub children_time: Duration,
    pub resident: ByteSize,
}

impl Process {
    pub fn read(pid: Pid) -> Option<Self> {
        let mut process = Self::from_stat(pid, Path::new(&format!("/proc/{pid}/stat")))?;
        if process.resident == ByteSize(0) && process.threads > 1 {
            // The first thread has ended, and the memory shows only in the others.
            process.resident = threads(pid)
                .filter_map(|folder| Self::from_stat(pid, &folder.join("stat")))
                .map(|thread| thread.resident)
                .max()
                .unwrap_or_default();
        }
        if let Some(exact_time) = measure::cpu_time(pid) {
            process.own_time = exact_time;
        }
        Some(process)
    }

    fn from_stat(pid: Pid, path: &Path) -> Option<Self> {
        // The name, in brackets, is the program's to choose: any bytes, brackets among them.
        let stat = fs::read(path).ok()?;
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - STATE)?.parse::<u64>().ok();
        Some(Self {
            pid,
            parent: Pid::from_raw(field(PARENT)? as i32),
            started: field(START_TIME)?,
            threads: field(THREAD_COUNT)?,
            is_runnable: matches!(*fields.first()?, "R" | "D"),
            own_time: from_ticks(field(USER_TIME)? + field(SYSTEM_TIME)?),
            children_time: from_ticks(field(CHILDREN_USER_TIME)? + field(CHILDREN_SYSTEM_TIME)?),
            resident: ByteSize(field(RESIDENT_PAGES)? * rustix::param::page_size() as u64),
        })
    }

    /// The resident memory, with each shared page divided among the processes that share it.
    pub fn proportional_size(&self) -> ByteSize {
        if self.parent.is_some_and(|parent| measure::share_memory(parent, self.pid)) {
            return ByteSize(0);
        }
        let Ok(text) = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)) else {
            // The process may have closed the file to others, or be gone with its memory.
            return Self::read(self.pid).map(|now| now.resident).unwrap_or_default();
        };
        size_in(&text, "Pss:").unwrap_or(self.resident)
    }

    fn children(&self) -> Vec<Pid> {
        // Most processes have one thread. Not listing it keeps samples close enough together to
        // see short-lived processes.
        if self.threads == 1 {
            return children_of_first_thread(self.pid);
        }
        threads(self.pid).flat_map(|thread| children_of_thread(&thread)).collect()
    }
}

fn from_ticks(count: u64) -> Duration {
    Duration::from_secs(count) / rustix::param::clock_ticks_per_second() as u32
}

/// This process's largest resident size so far.
pub fn own_high_water_mark() -> Option<ByteSize> {
    size_in(&fs::read_to_string("/proc/self/status").ok()?, "VmHWM:")
}

/// The size on a line such as `Pss:  120 kB`.
fn size_in(text: &str, label: &str) -> Option<ByteSize> {
    let line = text.lines().find_map(|line| line.strip_prefix(label))?;
    line.split_ascii_whitespace().next()?.parse().ok().map(ByteSize::kib)
}

/// Whether any of a process's threads runs, or waits for a core or a disk.
pub fn has_runnable_thread(pid: Pid) -> bool {
    threads(pid)
        .filter_map(|folder| Process::from_stat(pid, &folder.join("stat")))
        .any(|thread| thread.is_runnable)
}

/// How long a thread has waited for a core, by the kernel's exact count.
pub fn time_in_run_queue(thread: &Path) -> Option<Duration> {
    let text = fs::read_to_string(thread.join("schedstat")).ok()?;
    text.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}

/// The roots and their descendants. Parents are read first, so that a child's time is never seen
/// both in the child and in its parent.
pub fn read_tree(roots: Vec<Pid>) -> Vec<Process> {
    let by_parent = if *KERNEL_LISTS_CHILDREN { None } else { Some(all_by_parent()) };
    let mut pending = VecDeque::from(roots);
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    while let Some(pid) = pending.pop_front() {
        if !seen.insert(pid) {
            continue;
        }
        let Some(process) = Process::read(pid) else { continue };
        let children = match &by_parent {
            Some(by_parent) => by_parent.get(&pid).cloned().unwrap_or_default(),
            None => process.children(),
        };
        pending.extend(children);
        found.push(process);
    }
    found
}

/// The children of a helper, which starts programs from its first thread.
pub fn own_children() -> Vec<Pid> {
    if *KERNEL_LISTS_CHILDREN {
        children_of_first_thread(getpid())
    } else {
        all_by_parent().remove(&getpid()).unwrap_or_default()
    }
}

fn children_of_first_thread(pid: Pid) -> Vec<Pid> {
    children_of_thread(Path::new(&format!("/proc/{pid}/task/{pid}")))
}

fn children_of_thread(thread: &Path) -> Vec<Pid> {
    let text = fs::read_to_string(thread.join("children")).unwrap_or_default();
    text.split(' ').filter_map(parse_pid).collect()
}

fn all_by_parent() -> HashMap<Pid, Vec<Pid>> {
    let mut by_parent = HashMap::<Pid, Vec<Pid>>::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let process = entry.file_name().to_str().and_then(parse_pid).and_then(Process::read);
        if let Some(Process { pid, parent: Some(parent), .. }) = process {
            by_parent.entry(parent).or_default().push(pid);
        }
    }
    by_parent
}

/// The folder of each of a process's threads.
pub fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_name_that_looks_like_fields_does_not_shift_them() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let fields = "S 7 0 0 0 0 0 0 0 0 0 100 100 300 0 0 0 4 0 99 0 10";
        fs::write(&file, [b"8 (\xff) R 1 1) ", fields.as_bytes()].concat()).unwrap();
        let process = Process::from_stat(Pid::INIT, file.path()).unwrap();
        assert_eq!((process.parent, process.threads, process.started), (Pid::from_raw(7), 4, 99));
        assert_eq!((process.own_time.as_secs(), process.children_time.as_secs()), (2, 3));
        assert!(!process.is_runnable);
    }

    #[test]
    fn a_child_is_found_without_the_kernels_lists_too() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let found = all_by_parent().remove(&getpid()).unwrap();
        child.wait().unwrap();
        assert!(found.contains(&Pid::from_child(&child)));
    }
}
