//! The seccomp filters: which system calls fail, and with what error. None ends the program.
//!
//! They are assembled here because one filter gives several errors, and bounds the call's number.

use std::ffi::c_long;
use std::io;

use landlock::ABI;
use libc::{ENOSYS, sock_filter};

use super::rules::FIRST_ABI_TO_SCOPE_SIGNALS;
use crate::sandbox::sys::keyed::KEY;
use crate::sandbox::sys::linux::OWN_PID;

/// The `AUDIT_ARCH_` value of this processor's own calls.
pub const ARCHITECTURE: Option<u32> = cfg_select! {
    all(target_arch = "x86_64", target_pointer_width = "64") => Some(0xc000_003e),
    all(target_arch = "aarch64", target_endian = "little") => Some(0xc000_00b7),
    _ => None,
};
/// Later calls seem not to exist, which programs must expect. That takes in new ways to change
/// a file's attributes, whatever future kernels add, and all of x32.
const LAST_KNOWN_CALL: u32 = 450;
/// As an error, this makes a call do nothing and report success.
const PRETEND: i32 = 0;

/// A test of an argument's low 32 bits: `(argument, mask, values)`.
#[derive(Clone, Copy)]
enum When<'a> {
    Always,
    OneOf(u32, u32, &'a [u32]),
    NoneOf(u32, u32, &'a [u32]),
}
use When::{Always, NoneOf, OneOf};
const WHOLE: u32 = u32::MAX;

pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// For inside the namespaces. The helper lives under it too.
    pub fn full() -> io::Result<Vec<sock_filter>> {
        // It is process 1 there, and all the others are the program's own.
        Ok(Self::common(|argument| OneOf(argument, WHOLE, &[1]))?.finish())
    }

    /// Shows these calls to a listener, and all those of another kind of processor.
    pub fn notifying(calls: &[c_long]) -> Vec<sock_filter> {
        let notify = statement(libc::BPF_RET, libc::SECCOMP_RET_USER_NOTIF);
        let is_native = jump(libc::BPF_JEQ, ARCHITECTURE.unwrap_or_default(), 1, 0);
        let mut filter =
            Self(vec![load(ARCHITECTURE_OFFSET), is_native, notify, load(NUMBER_OFFSET)]);
        // A ring opens files without a call. Programs do without one where there is none.
        filter.refuse(&[libc::SYS_io_uring_setup], Always, ENOSYS);
        filter
            .0
            .extend(calls.iter().flat_map(|&it| [jump(libc::BPF_JEQ, it as u32, 0, 1), notify]));
        filter.finish()
    }

    /// Also refuses what only namespaces would make harmless. The helper lives under it too.
    pub fn partial() -> io::Result<Vec<sock_filter>> {
        use libc::*;
        // A process id of 0 means the caller.
        let mut filter = Self::common(|argument| NoneOf(argument, WHOLE, &[0]))?;
        // Tools that copy a file, as CMake does, give up if they cannot copy its mode and times.
        filter.refuse_without_key(&[SYS_fchmod, SYS_fchmodat, SYS_utimensat], PRETEND);
        filter.refuse(&[SYS_fchown, SYS_fchownat, SYS_truncate], Always, EPERM);
        filter.refuse(
            &[SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr],
            Always,
            ENOTSUP,
        );
        // Before its third version, Landlock lets a file opened for reading be emptied.
        let (mask, emptying) = ((O_TRUNC | 3) as u32, [O_TRUNC as u32, O_TRUNC as u32 | 3]);
        filter.refuse(&[SYS_openat], OneOf(2, mask, &emptying), EACCES);
        filter.refuse(&[SYS_openat2], Always, ENOSYS);
        #[cfg(target_arch = "x86_64")]
        {
            filter.refuse(&[SYS_open], OneOf(1, mask, &emptying), EACCES);
            filter.refuse(&[SYS_chown, SYS_lchown], Always, EPERM);
            filter.refuse(&[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat], Always, PRETEND);
        }
        // All stay in one process group, which one signal ends however fast they fork.
        filter.refuse(&[SYS_setsid], Always, PRETEND);
        filter.refuse_without_key(&[SYS_setpgid], PRETEND);
        Ok(filter.finish())
    }

    /// For each program under `partial`. It is empty where Landlock limits signals.
    pub fn signals(landlock: ABI) -> io::Result<Vec<sock_filter>> {
        use libc::*;
        if landlock >= FIRST_ABI_TO_SCOPE_SIGNALS {
            return Ok(Vec::new());
        }
        let mut filter = Self::for_this_architecture()?;
        let signalling =
            [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
        filter.refuse(&signalling, NoneOf(0, WHOLE, &[0, OWN_PID]), ESRCH);
        filter.refuse(&[SYS_pidfd_open, SYS_pidfd_send_signal], Always, ENOSYS);
        Ok(filter.finish())
    }

    /// `is_foreign` tests whether an argument may name a process that is not the program's.
    fn common(is_foreign: fn(u32) -> When<'static>) -> io::Result<Self> {
        use libc::*;
        let mut filter = Self::for_this_architecture()?;

        // The network. A pair of datagram sockets could be pointed at any socket with a name.
        filter.refuse(&[SYS_socket, SYS_bind, SYS_connect], Always, EACCES);
        filter.refuse(&[SYS_socketpair], NoneOf(0, WHOLE, &[AF_UNIX as u32]), EACCES);
        let connected = [SOCK_STREAM as u32, SOCK_SEQPACKET as u32];
        filter.refuse(&[SYS_socketpair], NoneOf(1, 0xf, &connected), EACCES);

        // What outlasts a run, or holds memory that no process shows.
        filter.refuse(
            &[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_mq_open, SYS_mq_unlink],
            Always,
            ENOSYS,
        );
        filter.refuse(&[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl], Always, ENOSYS);
        filter.refuse(&[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], Always, ENOSYS);
        filter.refuse(&[SYS_add_key, SYS_request_key, SYS_keyctl], Always, ENOSYS);
        filter.refuse(&[SYS_memfd_create, SYS_memfd_secret], Always, ENOSYS);
        filter.refuse(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], Always, ENOTSUP);
        filter.refuse(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], Always, ENOTSUP);
        // With this flag it takes disk space past the limit on a file's size.
        let keep_size = FALLOC_FL_KEEP_SIZE as u32;
        filter.refuse(&[SYS_fallocate], OneOf(1, keep_size, &[keep_size]), ENOTSUP);

        // Acting on other processes of the same user.
        filter.refuse(&[SYS_sched_setaffinity, SYS_sched_setattr], is_foreign(0), EPERM);
        // Mono names its own threads by id, and complains of a failure on standard output. So
        // these seem to succeed, and do nothing.
        filter.refuse(
            &[SYS_sched_setparam, SYS_sched_setscheduler],
            NoneOf(0, WHOLE, &[0]),
            PRETEND,
        );
        filter.refuse(&[SYS_prlimit64], is_foreign(0), EPERM);
        filter.refuse(&[SYS_setpriority], NoneOf(0, WHOLE, &[0]), EPERM);
        filter.refuse(&[SYS_setpriority], is_foreign(1), EPERM);
        filter.refuse(&[SYS_ioprio_set], Always, EPERM);
        const F_SETOWN_EX: i32 = 15;
        let commands = [F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY].map(|it| it as u32);
        filter.refuse(&[SYS_fcntl], OneOf(1, WHOLE, &commands), EPERM);
        // Sanitizers trace their own threads, but nobody makes the helper a tracer.
        filter.refuse(&[SYS_ptrace], OneOf(0, WHOLE, &[0]), EPERM);
        filter.refuse(&[SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog], Always, EPERM);

        // New privileges, and large parts of the kernel that no solution needs. The flags of
        // `clone3` are out of a filter's sight; C libraries fall back on `clone`.
        let new_user = CLONE_NEWUSER as u32;
        filter.refuse(&[SYS_clone], OneOf(0, new_user, &[new_user]), EPERM);
        filter.refuse(&[SYS_unshare, SYS_setns, SYS_bpf, SYS_perf_event_open], Always, EPERM);
        filter.refuse(&[SYS_clone3, SYS_io_uring_setup, SYS_userfaultfd], Always, ENOSYS);
        let harmless = [TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
        filter.refuse(&[SYS_ioctl], NoneOf(1, WHOLE, &harmless.map(|it| it as u32)), ENOTTY);
        Ok(filter)
    }

    /// Begins by refusing other architectures' calls, whose numbers mean other things.
    fn for_this_architecture() -> io::Result<Self> {
        let unknown = || io::Error::other("isolation needs an x86-64 or AArch64 processor");
        Ok(Self(vec![
            load(ARCHITECTURE_OFFSET),
            jump(libc::BPF_JEQ, ARCHITECTURE.ok_or_else(unknown)?, 0, 2),
            load(NUMBER_OFFSET),
            jump(libc::BPF_JGT, LAST_KNOWN_CALL, 0, 1),
            fail(ENOSYS),
        ]))
    }

    /// Each rule finds the call's number loaded, and leaves it so.
    fn refuse(&mut self, calls: &[c_long], when: When, error: i32) {
        let mut body = Vec::new();
        if let OneOf(argument, mask, values) | NoneOf(argument, mask, values) = when {
            body.push(load(ARGUMENTS_OFFSET + 8 * argument));
            body.push(statement(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, mask));
            // A match jumps over the other tests and one more instruction.
            for (index, &value) in values.iter().enumerate() {
                body.push(jump(libc::BPF_JEQ, value, values.len() - index, 0));
            }
            if matches!(when, OneOf(..)) {
                body.push(statement(libc::BPF_JMP | libc::BPF_JA, 1));
            }
            body.extend([fail(error), load(NUMBER_OFFSET)]);
        } else {
            body.push(fail(error));
        }
        for (index, &call) in calls.iter().enumerate() {
            let later = calls.len() - index - 1;
            let if_other = if later == 0 { body.len() } else { 0 };
            self.0.push(jump(libc::BPF_JEQ, call as u32, later, if_other));
        }
        self.0.extend(body);
    }

    fn refuse_without_key(&mut self, calls: &[c_long], error: i32) {
        for (argument, half) in (4..).zip(*KEY) {
            self.refuse(calls, NoneOf(argument, WHOLE, &[half]), error);
        }
    }

    fn finish(mut self) -> Vec<sock_filter> {
        self.0.push(statement(libc::BPF_RET, libc::SECCOMP_RET_ALLOW));
        self.0
    }
}

// Places in `struct seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { jt: if_true as u8, jf: if_false as u8, ..statement(libc::BPF_JMP | test, k) }
}

fn fail(error: i32) -> sock_filter {
    statement(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | error as u32)
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::os::fd::AsFd;

    use rustix::process::{WaitOptions, waitpid};

    use super::*;
    use crate::sandbox::sys::linux::{Launch, Spawned, spawn};

    fn succeeds(script: &std::ffi::CStr, landlock: ABI) -> bool {
        let null = File::options().write(true).open("/dev/null").unwrap();
        let launch = Launch {
            candidates: vec![c"/bin/sh".into()],
            arguments: vec![c"sh".into(), c"-c".into(), script.into()],
            environment: Default::default(),
            cwd: c"/".into(),
            stdio: [null.as_fd(); 3],
            caps: Vec::new(),
            is_randomized: true,
            ruleset: None,
            filter: Some(Filter::signals(landlock).unwrap()),
            recorder: None,
        };
        let Spawned::Running(pid) = spawn(launch).unwrap() else { panic!("no shell") };
        waitpid(Some(pid), WaitOptions::empty()).unwrap().unwrap().1.exit_status() == Some(0)
    }

    #[test]
    fn where_landlock_cannot_limit_signals_a_program_reaches_only_itself() {
        assert!(succeeds(c"kill -0 $PPID", FIRST_ABI_TO_SCOPE_SIGNALS));
        assert!(!succeeds(c"kill -0 $PPID", ABI::V5));
        assert!(succeeds(c"kill -0 $$ && kill -0 0", ABI::V5));
    }
}
