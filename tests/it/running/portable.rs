//! Judges as on macOS: with no helper process, and with no `/proc` to sample programs by.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ojudge::{Judge, Verdict};

use crate::support::{Run, TestDir, skip};

/// The shell forks, since after a bare `exec` this process's peak of memory would hide a program's.
const WITHOUT_PROC: [&str; 5] =
    ["--map-root-user", "--mount", "sh", "-c", "mount -t tmpfs empty /proc && \"$0\" \"$@\"; exit"];

/// Starts the calling test again, in a mount namespace whose `/proc` is empty.
fn repeat_without_proc() {
    let tried = Command::new("unshare").args(WITHOUT_PROC).arg("true").output();
    if !tried.is_ok_and(|output| output.status.success()) {
        return skip("this machine does not allow the namespaces");
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut again = Command::new("unshare");
    again.args(WITHOUT_PROC).arg(std::env::current_exe().unwrap()).args(["--exact", &test]);
    Run::of(&mut again).exits(0).says("1 passed");
}

#[test]
fn without_proc_every_limit_still_gives_its_verdict() {
    if Path::new("/proc/self").exists() {
        return repeat_without_proc();
    }
    let dir = TestDir::with_sum();
    let verdict = |script: &str, time_limit: Duration| {
        dir.script("program", script);
        let judge = Judge::new(dir.path("sum")).cache_dir(dir.path("cache"));
        let judge = judge.time_limit(time_limit).memory_limit_mib(64_u32);
        judge.submission(dir.path("program")).unwrap().verdict()
    };
    let ample = Duration::from_secs(30);
    assert_eq!(verdict("read a b; echo $((a + b))", ample), Verdict::Accepted);
    assert_eq!(verdict("echo 4", ample), Verdict::WrongAnswer);
    assert_eq!(verdict("echo 3; kill -SEGV $$", ample), Verdict::RuntimeError);
    assert_eq!(verdict("exec yes", ample), Verdict::OutputLimit);
    let large = "dd if=/dev/zero of=/dev/null bs=200000000 count=1; echo 3";
    assert_eq!(verdict(large, ample), Verdict::MemoryLimit);
    assert_eq!(verdict("while :; do :; done", Duration::from_millis(20)), Verdict::TimeLimit);
}
