//! The seccomp filters: which system calls fail, and with what error. None ends the program.

use std::io;

use landlock::ABI;
use libc::*;

use super::bpf::When::Always;
use super::bpf::{Argument, Assembler, When, argument};
use super::rules::FIRST_ABI_TO_SCOPE_SIGNALS;
use super::watch;
use crate::model::Isolation;
use crate::sandbox::sys::keyed::KEY;
use crate::sandbox::sys::spawn::OWN_PID;

/// Later calls seem not to exist, which programs must expect. That takes in new ways to change
/// a file's attributes, whatever future kernels add, and all of x32.
const LAST_KNOWN_CALL: u32 = 450;
/// As an error, this makes a call do nothing and report success.
const PRETEND: i32 = 0;
/// As a process id, this means whoever makes the call.
const CALLER: u32 = 0;

/// Which process ids may name a process that is not the program's.
#[derive(Clone, Copy)]
enum Foreign {
    /// Inside the namespaces, the helper is process 1 and all others are the program's own.
    OnlyInit,
    AllButCaller,
    /// The waiting interpreter that enters the filter, and whose forks inherit it.
    Interpreter,
}

impl Foreign {
    fn is_named_by(self, pid: Argument) -> When<'static> {
        match self {
            Self::OnlyInit => pid.is_one_of(&[1]),
            Self::AllButCaller => pid.is_none_of(&[CALLER]),
            Self::Interpreter => pid.is_one_of(&[OWN_PID]),
        }
    }
}

/// For inside the namespaces. The helper of unwatched runs lives under this filter too.
pub fn full() -> io::Result<Vec<sock_filter>> {
    let mut filter = Assembler::refusing_unknown_calls(LAST_KNOWN_CALL)?;
    refuse_at_both_levels(&mut filter, Foreign::OnlyInit);
    Ok(filter.finish())
}

/// Also refuses what only namespaces would make harmless. The helper of unwatched runs lives under
/// this filter too.
pub fn partial() -> io::Result<Vec<sock_filter>> {
    let mut filter = Assembler::refusing_unknown_calls(LAST_KNOWN_CALL)?;
    refuse_emptying_by_opening(&mut filter);
    refuse_under_partial(&mut filter);
    Ok(filter.finish())
}

/// For each unwatched program under `partial`. Empty where Landlock limits signals.
pub fn signals(landlock: ABI) -> io::Result<Vec<sock_filter>> {
    if landlock >= FIRST_ABI_TO_SCOPE_SIGNALS {
        return Ok(Vec::new());
    }
    let mut filter = Assembler::refusing_unknown_calls(LAST_KNOWN_CALL)?;
    refuse_signals_to_others(&mut filter);
    Ok(filter.finish())
}

/// For a waiting interpreter under `full`: its forks may do no more to it than to the helper.
pub fn shield() -> io::Result<Vec<sock_filter>> {
    let mut filter = Assembler::refusing_unknown_calls(LAST_KNOWN_CALL)?;
    refuse_changing(&mut filter, Foreign::Interpreter);
    Ok(filter.finish())
}

/// For a program whose helper is under no filter, where it cannot be watched. `landlock` is `None`
/// under `full`.
pub fn whole(landlock: Option<ABI>) -> io::Result<Vec<sock_filter>> {
    let mut filter = Assembler::refusing_unknown_calls(LAST_KNOWN_CALL)?;
    if landlock.is_some() {
        refuse_emptying_by_opening(&mut filter);
    }
    refuse_for_level(&mut filter, landlock);
    Ok(filter.finish())
}

/// As [`whole`], for a watched program. The first rule that applies decides, so the calls that
/// `watch` adds go to the helper.
pub fn watched(landlock: Option<ABI>) -> Assembler {
    let mut filter = Assembler::notifying_of_foreign_calls();
    filter.refuse_later_than(LAST_KNOWN_CALL);
    if landlock.is_some() {
        // This comes first, since the helper leaves most calls of `open` to the kernel.
        refuse_emptying_by_opening(&mut filter);
        watch::add_to_filter(&mut filter, Isolation::Partial);
    } else {
        watch::add_to_filter(&mut filter, Isolation::Full);
    }
    refuse_for_level(&mut filter, landlock);
    filter
}

fn refuse_for_level(filter: &mut Assembler, landlock: Option<ABI>) {
    let Some(landlock) = landlock else { return refuse_at_both_levels(filter, Foreign::OnlyInit) };
    refuse_under_partial(filter);
    if landlock < FIRST_ABI_TO_SCOPE_SIGNALS {
        refuse_signals_to_others(filter);
    }
}

fn refuse_at_both_levels(filter: &mut Assembler, foreign: Foreign) {
    refuse_network(filter);
    refuse_hidden_storage(filter);
    refuse_acting_on_others(filter, foreign);
    refuse_needless_kernel_features(filter);
}

fn refuse_under_partial(filter: &mut Assembler) {
    refuse_at_both_levels(filter, Foreign::AllButCaller);
    refuse_what_landlock_misses(filter);
    // All processes stay in one group, which one signal ends however fast they fork.
    filter.refuse(&[SYS_setsid], Always, PRETEND);
    refuse_without_key(filter, &[SYS_setpgid], PRETEND);
}

fn refuse_signals_to_others(filter: &mut Assembler) {
    let signalling = [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
    let own_group = 0;
    filter.refuse(&signalling, argument(0).is_none_of(&[own_group, OWN_PID]), ESRCH);
    filter.refuse(&[SYS_pidfd_open, SYS_pidfd_send_signal], Always, ENOSYS);
}

fn refuse_network(filter: &mut Assembler) {
    const SOCK_TYPE_MASK: u32 = 0xf;
    filter.refuse(&[SYS_socket, SYS_bind, SYS_connect], Always, EACCES);
    filter.refuse(&[SYS_socketpair], argument(0).is_none_of(&[AF_UNIX as u32]), EACCES);
    // A pair of datagram sockets could be pointed at any socket with a name.
    let connected = [SOCK_STREAM as u32, SOCK_SEQPACKET as u32];
    let socket_type = argument(1).masked(SOCK_TYPE_MASK);
    filter.refuse(&[SYS_socketpair], socket_type.is_none_of(&connected), EACCES);
}

/// What outlasts a run, or holds memory that no process shows.
fn refuse_hidden_storage(filter: &mut Assembler) {
    filter.refuse(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_mq_open, SYS_mq_unlink], Always, ENOSYS);
    filter.refuse(&[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl], Always, ENOSYS);
    filter.refuse(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], Always, ENOSYS);
    filter.refuse(&[SYS_add_key, SYS_request_key, SYS_keyctl], Always, ENOSYS);
    filter.refuse(&[SYS_memfd_create, SYS_memfd_secret], Always, ENOSYS);
    filter.refuse(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], Always, ENOTSUP);
    filter.refuse(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], Always, ENOTSUP);
    // With this flag, `fallocate` takes disk space past the limit on a file's size.
    let keep_size = FALLOC_FL_KEEP_SIZE as u32;
    filter.refuse(&[SYS_fallocate], argument(1).masked(keep_size).is_one_of(&[keep_size]), ENOTSUP);
}

/// What a process may do to the other processes of its user.
fn refuse_acting_on_others(filter: &mut Assembler, foreign: Foreign) {
    const F_SETOWN_EX: i32 = 15;
    const PRIO_PROCESS: u32 = 0;
    const PTRACE_TRACEME: u32 = 0;

    refuse_changing(filter, foreign);
    // Mono names its own threads by id, and complains of a failure on standard output.
    let scheduling = [SYS_sched_setparam, SYS_sched_setscheduler];
    filter.refuse(&scheduling, argument(0).is_none_of(&[CALLER]), PRETEND);
    filter.refuse(&[SYS_setpriority], argument(0).is_none_of(&[PRIO_PROCESS]), EPERM);
    filter.refuse(&[SYS_ioprio_set], Always, EPERM);
    let commands = [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|command| command as u32);
    filter.refuse(&[SYS_fcntl], argument(1).is_one_of(&commands), EPERM);
    // Sanitizers trace their own threads, but nobody makes the helper a tracer.
    filter.refuse(&[SYS_ptrace], argument(0).is_one_of(&[PTRACE_TRACEME]), EPERM);
    filter.refuse(&[SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog], Always, EPERM);
}

/// The calls that set a process's cores, priority and limits.
fn refuse_changing(filter: &mut Assembler, foreign: Foreign) {
    let calls = [SYS_sched_setaffinity, SYS_sched_setattr, SYS_prlimit64];
    filter.refuse(&calls, foreign.is_named_by(argument(0)), EPERM);
    filter.refuse(&[SYS_setpriority], foreign.is_named_by(argument(1)), EPERM);
}

/// New privileges, and large parts of the kernel that no solution needs.
fn refuse_needless_kernel_features(filter: &mut Assembler) {
    let new_user = CLONE_NEWUSER as u32;
    filter.refuse(&[SYS_clone], argument(0).masked(new_user).is_one_of(&[new_user]), EPERM);
    filter.refuse(&[SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open], Always, EPERM);
    // The flags of `clone3` are out of a filter's sight. C libraries fall back on `clone`.
    filter.refuse(&[SYS_clone3, SYS_io_uring_setup, SYS_userfaultfd], Always, ENOSYS);
    let harmless = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let harmless = harmless.map(|request| request as u32);
    filter.refuse(&[SYS_ioctl], argument(1).is_none_of(&harmless), ENOTTY);
}

/// The ways to a file that Landlock does not guard: its mode, owner, times, attributes and length.
/// In a watched run, the helper makes these changes to the program's own files.
fn refuse_what_landlock_misses(filter: &mut Assembler) {
    // Linkers and tools that copy a file give up if they cannot set its mode and times.
    refuse_without_key(filter, &[SYS_fchmod, SYS_fchmodat, SYS_utimensat], PRETEND);
    filter.refuse(&[SYS_fchown, SYS_fchownat, SYS_truncate], Always, EPERM);
    filter.refuse(&[SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr], Always, ENOTSUP);
    #[cfg(target_arch = "x86_64")]
    {
        filter.refuse(&[SYS_chown, SYS_lchown], Always, EPERM);
        filter.refuse(&[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat], Always, PRETEND);
    }
}

/// Before its third version, Landlock lets `O_TRUNC` empty a file that is not opened to write.
fn refuse_emptying_by_opening(filter: &mut Assembler) {
    /// The two bits of `open`'s flags that say whether to read or write. Both set means neither.
    const ACCESS_MODE: u32 = 0b11;

    let truncate = O_TRUNC as u32;
    let mask = truncate | ACCESS_MODE;
    let emptying = [truncate, truncate | ACCESS_MODE];
    filter.refuse(&[SYS_openat], argument(2).masked(mask).is_one_of(&emptying), EACCES);
    filter.refuse(&[SYS_openat2], Always, ENOSYS);
    #[cfg(target_arch = "x86_64")]
    filter.refuse(&[SYS_open], argument(1).masked(mask).is_one_of(&emptying), EACCES);
}

/// Lets only the helper make these calls, which it does through `sys::keyed`.
fn refuse_without_key(filter: &mut Assembler, calls: &[c_long], errno: i32) {
    filter.refuse(calls, argument(4).is_none_of(&[KEY.fifth_argument]), errno);
    filter.refuse(calls, argument(5).is_none_of(&[KEY.sixth_argument]), errno);
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};

    use landlock::{ABI, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr};
    use rustix::process::{WaitOptions, waitpid};

    use super::{FIRST_ABI_TO_SCOPE_SIGNALS, signals};
    use crate::sandbox::linux::rules::landlock_abi_for_test;
    use crate::sandbox::sys::spawn::{Launch, Restrictions, Spawned, Streams, spawn};

    /// A ruleset that allows all reading and leaves signals alone, so that only the filter counts.
    fn lenient_ruleset() -> OwnedFd {
        let reading = AccessFs::from_read(ABI::V1);
        let everything = PathBeneath::new(File::open("/").unwrap(), reading);
        let ruleset = Ruleset::default().handle_access(reading).unwrap().create().unwrap();
        Option::from(ruleset.add_rule(everything).unwrap()).unwrap()
    }

    fn succeeds(script: &CStr, landlock: ABI) -> bool {
        let file = File::options().write(true).open("/dev/null").unwrap();
        let null = file.as_fd();
        let ruleset = lenient_ruleset();
        let launch = Launch {
            candidates: vec![c"/bin/sh".into()],
            arguments: vec![c"sh".into(), c"-c".into(), script.into()],
            environment: Vec::new(),
            cwd: c"/".into(),
            streams: Streams { stdin: null, stdout: null, stderr: null },
            caps: Vec::new(),
            is_randomized: true,
            restrictions: Restrictions::Partial { ruleset: ruleset.as_fd() },
            filter: signals(landlock).unwrap(),
            watched: None,
            shield: Vec::new(),
        };
        let Spawned::Running(pid) = spawn(launch).unwrap() else { panic!("no shell") };
        let (_, status) = waitpid(Some(pid), WaitOptions::empty()).unwrap().unwrap();
        status.exit_status() == Some(0)
    }

    #[test]
    fn where_landlock_cannot_limit_signals_a_program_reaches_only_itself() {
        if landlock_abi_for_test().is_none() {
            return;
        }
        // As in a helper: without it, only root may enter a ruleset.
        rustix::thread::set_no_new_privs(true).unwrap();
        assert!(succeeds(c"kill -0 $PPID", FIRST_ABI_TO_SCOPE_SIGNALS));
        assert!(!succeeds(c"kill -0 $PPID", ABI::V5));
        assert!(succeeds(c"kill -0 $$ && kill -0 0", ABI::V5));
    }
}
