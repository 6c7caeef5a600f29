//! What a program can do to sockets, to other processes and to the kernel.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use super::for_each_stranger;
use crate::setups::EVERY_LEVEL;

#[test]
fn no_socket_can_be_reached() {
    for_each_stranger(EVERY_LEVEL, |stranger| {
        let seat = stranger.seat;
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(seat.path("home/stream")).unwrap();
        let _datagrams = UnixDatagram::bind(seat.path("home/datagrams")).unwrap();
        Command::new("chmod").args(["-R", "777", &seat.path("home")]).status().unwrap();
        let attempts = [
            &format!("tcp {}", tcp.local_addr().unwrap().port()),
            &format!("udp {}", udp.local_addr().unwrap().port()),
            "unix DESK/home/stream",
            "unix-by-pair DESK/home/datagrams",
        ];
        stranger.cannot(&attempts, "--allow-read home");
    });
}

#[test]
fn the_grader_cannot_be_signalled_or_otherwise_touched() {
    for_each_stranger(EVERY_LEVEL, |stranger| {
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
        stranger.cannot(&attempts, "");
    });
}

#[test]
fn the_helper_that_measures_a_program_cannot_be_touched() {
    for_each_stranger(EVERY_LEVEL, |stranger| {
        let mut attempts =
            vec!["renice parent", "re-limit parent", "pin parent", "inspect-environ parent"];
        // A namespace's first process drops signals, though sending them may seem to work.
        if stranger.seat.level != "full" {
            attempts.push("stop-and-resume parent");
        }
        attempts.push("trace parent");
        stranger.cannot(&attempts, "");
    });
}

#[test]
fn what_outlasts_a_run_or_gains_privileges_is_refused() {
    for_each_stranger(EVERY_LEVEL, |stranger| {
        let attempts = ["share-memory", "hide-memory", "add-key", "call-as-32-bit", "become-root"];
        stranger.cannot(&attempts, "");
    });
}
