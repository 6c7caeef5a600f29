//! Samples a process tree's CPU time and resident memory from `/proc`.
//!
//! Where there is no such `/proc`, samples find nothing, and `wait4` alone measures a run.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::sys;
use crate::support::units::ByteSize;

/// How far a time that `/proc` gives in whole ticks may fall short.
const TICK_ERROR: Duration = Duration::from_millis(20);
/// The kernel counts resident pages in batches.
const COUNTING_ERROR: ByteSize = ByteSize::kib(512);

/// What the samples of one run have shown so far.
#[derive(Default)]
pub struct Usage {
    pub cpu_time: Duration,
    pub peak_memory: ByteSize,
    /// Whether processes came or went between the last two samples.
    pub is_changing: bool,
    /// Whether some ended with nobody waiting for them, which takes their time with them.
    pub is_losing_time: bool,
    processes: Vec<Process>,
    /// The time of processes that are gone, as last seen. Nobody may have waited for them.
    ended_time: Duration,
    last_memory: ByteSize,
    last_sample: Option<Duration>,
    /// For how long some process was running, or waiting for a core or a disk.
    runnable: Duration,
}

struct Process {
    pid: Pid,
    parent: Option<Pid>,
    /// With the id, this tells a process from a later one.
    started: u64,
    threads: u64,
    is_runnable: bool,
    own_time: Duration,
    children_time: Duration,
    resident: ByteSize,
}

impl Usage {
    /// `reaped` is the CPU time of those of the tree that the caller has waited for. `now`
    /// is the wall time so far.
    pub fn sample(&mut self, roots: Vec<Pid>, reaped: Duration, now: Duration) {
        let processes = tree(roots);
        let alive: HashSet<_> = processes.iter().map(|it| (it.pid, it.started)).collect();
        let mut stayed = 0;
        for process in &self.processes {
            if alive.contains(&(process.pid, process.started)) {
                stayed += 1;
            } else if Process::read(process.pid).is_none_or(|it| it.started != process.started) {
                self.ended_time += process.own_time;
            }
        }
        let since = self.last_sample.replace(now);
        self.is_changing = since.is_some() && stayed < self.processes.len().max(processes.len());
        if let Some(since) = since.filter(|_| processes.iter().any(|it| it.is_runnable)) {
            self.runnable += now - since;
        }

        let own: Duration = processes.iter().map(|it| it.own_time).sum();
        let of_children: Duration = processes.iter().map(|it| it.children_time).sum();
        self.cpu_time = self.cpu_time.max(own + self.ended_time.max(reaped + of_children));
        self.is_losing_time = self.ended_time > reaped + of_children + TICK_ERROR;
        self.processes = processes;
        self.note_memory();
    }

    pub fn pids(&self) -> impl Iterator<Item = Pid> {
        self.processes.iter().map(|process| process.pid)
    }

    fn note_memory(&mut self) {
        let resident = || self.processes.iter().map(|it| it.resident);
        let largest = resident().max().unwrap_or_default();
        let mut total = ByteSize(resident().map(|size| size.0).sum());
        self.peak_memory = self.peak_memory.max(largest);
        if total > self.peak_memory {
            total = ByteSize(self.processes.iter().map(|it| it.proportional_size().0).sum());
        }
        // Shares shift while they are read, so a sum counts once two samples in a row reach it.
        self.peak_memory = self.peak_memory.max(total.min(self.last_memory));
        self.last_memory = total;
    }

    /// How long the tree waited for a core or a disk.
    pub fn time_kept_waiting(&self) -> Duration {
        let in_queue = |thread: &Path| {
            let text = fs::read_to_string(thread.join("schedstat")).ok()?;
            text.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
        };
        let threads = self.processes.iter().flat_map(|process| threads(process.pid));
        let longest = threads.filter_map(|thread| in_queue(&thread)).max().unwrap_or_default();
        // The kernel's count is exact, but goes with its thread.
        longest.max(self.runnable.saturating_sub(self.cpu_time))
    }
}

impl Process {
    fn read(pid: Pid) -> Option<Self> {
        let mut process = Self::from_stat(pid, Path::new(&format!("/proc/{pid}/stat")))?;
        if process.resident.0 == 0 && process.threads > 1 {
            // The first thread has ended, and the memory shows only in the others.
            let others = threads(pid).filter_map(|it| Self::from_stat(pid, &it.join("stat")));
            process.resident = others.map(|it| it.resident).max().unwrap_or_default();
        }
        process.own_time = sys::cpu_time(pid).unwrap_or(process.own_time);
        Some(process)
    }

    fn from_stat(pid: Pid, path: &Path) -> Option<Self> {
        // The name, in brackets, is the program's to choose: any bytes, brackets among them.
        let stat = fs::read(path).ok()?;
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks =
            |count| Duration::from_secs(count) / rustix::param::clock_ticks_per_second() as u32;
        Some(Self {
            pid,
            parent: Pid::from_raw(field(4)? as i32),
            started: field(22)?,
            threads: field(20)?,
            is_runnable: matches!(fields[0], "R" | "D"),
            own_time: ticks(field(14)? + field(15)?),
            children_time: ticks(field(16)? + field(17)?),
            resident: ByteSize(field(24)? * rustix::param::page_size() as u64),
        })
    }

    /// Its resident memory, with each shared page divided among those that share it.
    fn proportional_size(&self) -> ByteSize {
        if self.parent.is_some_and(|parent| sys::share_memory(parent, self.pid)) {
            return ByteSize(0);
        }
        let Ok(text) = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)) else {
            // It may be closed to us, or gone with its memory.
            return Self::read(self.pid).map(|now| now.resident).unwrap_or_default();
        };
        size_in(&text, "Pss:").unwrap_or(self.resident)
    }
}

/// The largest peak that a program can have inherited from this process.
pub fn max_inherited_peak() -> ByteSize {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    ByteSize(size_in(&status, "VmHWM:").map_or(0, |peak| peak.0 + COUNTING_ERROR.0))
}

fn size_in(text: &str, label: &str) -> Option<ByteSize> {
    let line = text.lines().find_map(|line| line.strip_prefix(label))?;
    line.split_ascii_whitespace().next()?.parse().ok().map(ByteSize::kib)
}

/// Parents come first, so that a child's time is never seen both in it and in its parent.
fn tree(roots: Vec<Pid>) -> Vec<Process> {
    let by_parent = (!*LISTS_CHILDREN).then(all_by_parent);
    let (mut pending, mut seen, mut found) = (VecDeque::from(roots), HashSet::new(), Vec::new());
    while let Some(pid) = pending.pop_front() {
        if let Some(process) = seen.insert(pid).then(|| Process::read(pid)).flatten() {
            match &by_parent {
                Some(by_parent) => pending.extend(by_parent.get(&pid).into_iter().flatten()),
                None => pending.extend(children(pid, process.threads)),
            }
            found.push(process);
        }
    }
    found
}

/// Some kernels are built without the lists, and then all of `/proc` has to be read.
static LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

pub fn children(pid: Pid, thread_count: u64) -> Vec<Pid> {
    if !*LISTS_CHILDREN {
        return all_by_parent().remove(&pid).unwrap_or_default();
    }
    let of_thread = |thread: &Path| -> Vec<Pid> {
        let text = fs::read_to_string(thread.join("children")).unwrap_or_default();
        text.split(' ').filter_map(parse_pid).collect::<Vec<_>>()
    };
    if thread_count == 1 {
        of_thread(Path::new(&format!("/proc/{pid}/task/{pid}")))
    } else {
        threads(pid).flat_map(|thread| of_thread(&thread)).collect::<Vec<_>>()
    }
}

fn all_by_parent() -> HashMap<Pid, Vec<Pid>> {
    let mut by_parent = HashMap::<_, Vec<_>>::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let process = entry.file_name().to_str().and_then(parse_pid).and_then(Process::read);
        if let Some(Process { pid, parent: Some(parent), .. }) = process {
            by_parent.entry(parent).or_default().push(pid);
        }
    }
    by_parent
}

pub fn threads(pid: Pid) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|it| it.path())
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
        let found = all_by_parent().remove(&rustix::process::getpid()).unwrap();
        child.wait().unwrap();
        assert!(found.contains(&Pid::from_child(&child)));
    }
}
