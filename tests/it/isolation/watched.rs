//! What the helper does for a watched program reaches only that program's own files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;

use crate::setups::{CONFINED, Setup, assert_verdict, for_each_level, for_each_level_and_user};
use crate::support::{Run, have};

/// Only a watched program gets a socket, so the run that counts is a watched one. `refused` prints
/// the number of each attempt that succeeds.
const PRELUDE: &str = "import os, shutil, socket
socket.socket(socket.AF_UNIX)
def refused(*attempts):
    for number, attempt in enumerate(attempts):
        try:
            attempt()
            print(number, 'was done')
        except OSError:
            pass
";

#[track_caller]
fn assert_passes(setup: &Setup, source: &str, flags: &str) {
    let source = source.replace("TEST_DIR/", &setup.path(""));
    setup.dir.case("p/1", "", "").case("p/2", "", "").write("a.py", [PRELUDE, &source].concat());
    assert_verdict(&setup.judge(&format!("p a.py -j 1 --time-limit 20s {flags}")), "AC", "");
}

#[test]
fn a_program_may_set_the_mode_times_and_length_of_its_own_files() {
    let source = "
for name in 'own', '/tmp/own':
    assert not os.path.exists(name)
    file = open(name, 'w')
    os.chmod(name, 0o751)
    assert os.stat(name).st_mode & 0o777 == 0o751
    os.fchmod(file.fileno(), 0o640)
    os.truncate(name, 5)
    os.utime(name, ns=(1, 7_000_000_123))
    os.chown(name, os.getuid(), -1)
    found = os.stat(name)
    assert (found.st_mode & 0o777, found.st_size, found.st_mtime_ns) == (0o640, 5, 7_000_000_123)
    os.mkdir(name + '.d')
    os.rename(name, name + '.d/moved')
    assert os.listdir(name + '.d') == ['moved']
";
    for_each_level_and_user(if have("python3") { CONFINED } else { &[] }, |setup| {
        assert_passes(setup, source, "");
    });
}

#[test]
fn no_link_or_descriptor_leads_the_helper_to_a_file_outside() {
    let source = "
outside = 'TEST_DIR/shown/file'
fd = os.open(outside, os.O_RDONLY)
folder = os.open('TEST_DIR/shown', os.O_RDONLY)
os.symlink(outside, 'link')
os.symlink('TEST_DIR/shown', 'folder')
os.symlink(f'/proc/self/fd/{fd}', 'magic')
os.symlink(outside, 'moved')
shutil.move('moved', '/tmp/link')
for name in (outside, fd, f'/proc/self/fd/{fd}', 'link', 'folder/file', 'magic', '/tmp/link',
             os.path.relpath(outside), '/tmp/..' + outside, f'/proc/self/fd/{folder}/file'):
    refused(lambda: os.chmod(name, 0o600), lambda: os.utime(name), lambda: os.truncate(name, 0))
refused(
    lambda: os.chmod('file', 0o600, dir_fd=folder),
    lambda: os.link(outside, 'hard'),
    lambda: os.link(outside, '/tmp/hard'),
    lambda: os.link('folder/file', '/tmp/hard'),
    lambda: os.rename('folder/file', '/tmp/taken'),
    lambda: open('/tmp/link', 'a'),
    lambda: (open('/tmp/new', 'w'), os.rename('/tmp/new', 'folder/new')),
    lambda: open(f'/proc/{os.getppid()}/environ'),
    lambda: open('/proc/self/root/TEST_DIR/p/1.out'),
)
";
    for_each_level_and_user(if have("python3") { CONFINED } else { &[] }, |setup| {
        let file = setup.dir.write("shown/file", "mine").path("shown/file");
        fs::set_permissions(&file, Permissions::from_mode(0o666)).unwrap();
        let modified = fs::metadata(&file).unwrap().modified().unwrap();
        assert_passes(setup, source, "--allow-read shown");
        let after = fs::metadata(&file).unwrap();
        assert_eq!((after.mode() & 0o777, after.len(), after.nlink()), (0o666, 4, 1));
        assert_eq!(after.modified().unwrap(), modified);
    });
}

#[test]
fn under_partial_a_program_cannot_open_its_folder_to_others_or_pass_the_limit_on_a_file() {
    let source = "
open('own', 'w')
os.chmod('.', 0o777)
os.chmod('own', 0o6755)
assert (os.stat('.').st_mode & 0o777, os.stat('own').st_mode & 0o7777) == (0o700, 0o755)
refused(lambda: os.truncate('own', 1 << 40), lambda: os.chown('own', os.getuid() + 1, -1))
";
    for_each_level_and_user(if have("python3") { &["partial"] } else { &[] }, |setup| {
        assert_passes(setup, source, "");
    });
}

#[test]
fn a_unix_socket_reaches_the_programs_own_processes_and_no_other() {
    let source = "
def connect(name):
    client = socket.socket(socket.AF_UNIX)
    client.connect(name)
    return client
for name in 'own', '/tmp/own':
    server = socket.socket(socket.AF_UNIX)
    server.bind(name)
    server.listen()
    connect(name).send(b'hi')
    assert server.accept()[0].recv(2) == b'hi'
os.symlink('TEST_DIR/shown/socket', 'link')
refused(
    lambda: connect('TEST_DIR/shown/socket'),
    lambda: connect('link'),
    lambda: socket.socket(socket.AF_UNIX).bind('TEST_DIR/shown/new'),
    lambda: socket.socket().bind(('127.0.0.1', 0)),
)
";
    for_each_level_and_user(if have("python3") { CONFINED } else { &[] }, |setup| {
        setup.dir.write("shown/file", "");
        let outside = UnixListener::bind(setup.path("shown/socket")).unwrap();
        Run::of(std::process::Command::new("chmod").args(["-R", "777", &setup.path("shown")]))
            .exits(0);
        assert_passes(setup, source, "--allow-read shown");
        outside.set_nonblocking(true).unwrap();
        assert!(outside.accept().is_err());
    });
}

/// Starts its arguments under a filter that has a listener, as some containers do.
const LISTENING: &str = r#"#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter allow = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
    struct sock_fprog filter = {1, &allow};
    int status;
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter) < 0)
        return 99;
    if (fork() == 0) execv(words[1], words + 1);
    wait(&status);
    return WEXITSTATUS(status);
}"#;

#[test]
fn under_another_listener_a_program_stays_confined_and_its_failure_is_no_grade() {
    for_each_level(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let dir = &setup.dir;
        dir.write("listening.c", LISTENING).case("p/1", "", "42\n").write("mine", "");
        let mut gcc = std::process::Command::new("gcc");
        Run::of(gcc.args(["-o", "listening", "listening.c"]).current_dir(dir.path(""))).exits(0);
        let run = |line: &str| {
            let plain = setup.command(line);
            let mut command = std::process::Command::new(dir.path("listening"));
            command.arg(plain.get_program()).args(plain.get_args()).current_dir(dir.path(""));
            let variables = plain.get_envs().filter_map(|(name, value)| Some((name, value?)));
            Run::of(command.envs(variables).stdin(std::process::Stdio::null()))
        };
        dir.script("right", "echo 42");
        dir.script("wrong", &format!("chmod 700 '{}'; echo 7", setup.path("mine")));
        run("test p right").exits(0);
        run("test p wrong --allow-read mine").exits(3).says("this machine hides whether");
        assert_eq!(fs::metadata(dir.path("mine")).unwrap().mode() & 0o100, 0);
        run("doctor").exits(0).says("a confined program that fails gets no grade");
    });
}
