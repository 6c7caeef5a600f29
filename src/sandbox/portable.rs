//! Runs programs as children of this process, with limits only: for a library that names no
//! helper, and for systems other than Linux.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Resource};

use super::job::cpu_time_to_kill;
use super::scratch::Scratch;
use super::supervise::caps::{Cap, caps_of};
use super::supervise::monitor::Monitor;
use super::supervise::tree::{Membership, ProcessTree};
use super::{Execution, Job, Termination, sys};

pub fn run(
    job: &Job,
    pipe: Option<OwnedFd>,
    scratch: &mut Scratch,
    cancel: BorrowedFd,
) -> io::Result<Execution> {
    scratch.begin_run()?;
    let monitor = Monitor::new(job, scratch, cancel, None)?;
    let stdin = match job.stdin {
        Some(given) => copy_of(given)?,
        None => Stdio::null(),
    };
    let stdout = match pipe {
        Some(pipe) => Stdio::from(pipe),
        None => copy_of(job.stdout.unwrap_or(monitor.stderr()))?,
    };
    let mut command = Command::new(&job.command[0]);
    command
        .args(&job.command[1..])
        .env_clear()
        .envs(job.environment(scratch.path())?)
        .current_dir(job.cwd.as_deref().unwrap_or(scratch.path()))
        .stdin(stdin)
        .stdout(stdout)
        .stderr(copy_of(monitor.stderr())?)
        .process_group(0);
    let mut caps = caps_of(job)?;
    // `RLIMIT_CPU` ends a program where samples see nothing, and one whose grader is killed.
    caps.push(Cap::new(Resource::Cpu, cpu_time_to_kill(&job.limits).as_secs() + 2));
    sys::prepare_command(&mut command, job, caps);
    let leader = match command.spawn() {
        Ok(child) => Pid::from_child(&child),
        Err(error) => {
            return match error.raw_os_error() {
                // The machine lacks something, which says nothing about the program.
                None | Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE) => Err(error),
                Some(errno) => Ok(Execution::without_a_run(Termination::NotStarted(errno))),
            };
        }
    };
    // Closes this process's copies of the streams.
    drop(command);
    monitor.wait_for_end(ProcessTree::new(leader, Membership::Group))
}

fn copy_of(fd: BorrowedFd) -> io::Result<Stdio> {
    Ok(fd.try_clone_to_owned()?.into())
}

#[cfg(test)]
mod tests {
    use std::io::Seek;
    use std::os::fd::AsFd;
    use std::time::Duration;

    use super::*;
    use crate::model::{Isolation, Limits};
    use crate::sandbox::{Sandbox, input_file, output_file};
    use crate::support::units::ByteSize;

    fn run(command: &[&str], stdout: BorrowedFd) -> Execution {
        let command: Vec<_> = command.iter().map(Into::into).collect();
        let input = input_file(&mut &b"1 2\n"[..]).unwrap();
        let time = Duration::from_millis(100);
        let job = Job {
            command,
            env: vec![("PATH".into(), "/usr/bin:/bin".into())],
            cwd: None,
            stdin: Some(input.as_fd()),
            stdout: Some(stdout),
            kept_errors: 100,
            limits: Limits { time, memory: ByteSize::mib(256), output: ByteSize::kib(64) },
            wall_time: Some(Duration::from_secs(30)),
            idle_limit: None,
            stages: None,
            is_randomized: false,
            records_reads: false,
            warm_start: None,
        };
        let sandbox = Sandbox::new(None, Isolation::Full).unwrap();
        assert_eq!(sandbox.level(), Isolation::None);
        sandbox.work_dir(None).unwrap().run(&job).unwrap()
    }

    #[test]
    fn without_a_helper_a_program_gets_its_streams_and_gives_its_exit_code() {
        let mut output = output_file().unwrap();
        let execution = run(&["sh", "-c", "cat; echo oops >&2; exit 3"], output.as_fd());
        output.rewind().unwrap();
        assert_eq!(io::read_to_string(output).unwrap(), "1 2\n");
        assert_eq!(execution.termination, Termination::Exited(3));
        assert_eq!(execution.stderr.head, b"oops\n");
    }

    #[test]
    fn without_a_helper_limits_still_end_a_run() {
        let termination = |command| run(command, output_file().unwrap().as_fd()).termination;
        assert_eq!(termination(&["yes"]), Termination::FileSize);
        assert_eq!(termination(&["/absent"]), Termination::NotStarted(libc::ENOENT));
        #[cfg(target_os = "linux")]
        assert_eq!(termination(&["sh", "-c", "while :; do :; done"]), Termination::CpuTime);
    }

    #[test]
    fn without_a_helper_a_child_left_behind_is_ended() {
        let (reader, writer) = io::pipe().unwrap();
        run(&["sh", "-c", "(sleep 20; echo alive) &"], writer.as_fd());
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn without_a_helper_the_graders_memory_is_not_the_programs() {
        let held = std::hint::black_box(vec![1u8; 64 << 20]);
        let execution = run(&["true"], output_file().unwrap().as_fd());
        assert!(execution.used.memory() < ByteSize::mib(16), "{}", execution.used.memory());
        drop(held);
    }
}
