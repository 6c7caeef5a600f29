//! What a program can do to sockets, to other processes and to the kernel.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use super::as_program_and_compiler;
use crate::setups::EVERY_LEVEL;
use crate::support::Run;

#[test]
fn no_socket_can_be_reached() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let setup = untrusted.setup;
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(setup.path("home/stream")).unwrap();
        let _datagrams = UnixDatagram::bind(setup.path("home/datagrams")).unwrap();
        Run::of(Command::new("chmod").args(["-R", "777", &setup.path("home")])).exits(0);
        let attempts = [
            &format!("tcp {}", tcp.local_addr().unwrap().port()),
            &format!("udp {}", udp.local_addr().unwrap().port()),
            "unix TEST_DIR/home/stream",
            "unix-by-pair TEST_DIR/home/datagrams",
        ];
        untrusted.cannot(&attempts, "--allow-read home");
    });
}

#[test]
fn the_grader_cannot_be_signalled_or_otherwise_touched() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let attempts = [
            "signal GRADER",
            "stop-and-resume GRADER",
            "signal-by-file GRADER",
            "renice GRADER",
            "re-limit GRADER",
            "pin GRADER",
            "inspect-cmdline GRADER",
            "inspect-environ GRADER",
            "trace GRADER",
        ];
        untrusted.cannot(&attempts, "");
    });
}

#[test]
fn the_helper_that_measures_a_program_cannot_be_touched() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let mut attempts =
            vec!["renice parent", "re-limit parent", "pin parent", "inspect-environ parent"];
        // A namespace's first process drops signals, though sending them may seem to work.
        if untrusted.setup.level != "full" {
            attempts.push("stop-and-resume parent");
        }
        attempts.push("trace parent");
        untrusted.cannot(&attempts, "");
    });
}

#[test]
fn what_outlasts_a_run_or_gains_privileges_is_refused() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let attempts = ["share-memory", "hide-memory", "add-key", "call-as-32-bit", "become-root"];
        untrusted.cannot(&attempts, "");
    });
}
