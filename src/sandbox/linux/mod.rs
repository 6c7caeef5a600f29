//! Isolation on Linux.
//!
//! # Which process does what
//!
//! ```text
//! grader                  `ojudge` itself, with a thread for each job
//! └─ helper               `ojudge __sandbox-helper`, one for each working folder
//!    └─ helper, process 1    only under `full`: its copy inside the new namespaces
//!       └─ program           a new process for each run
//! ```
//!
//! The **grader** has many threads and may be large, so it confines nothing itself. It starts
//! helpers (`helpers`), and says why a level could not be reached (`downgrade`). It works out which
//! files a program is to see (`layout`), and sends that and each job over a socket (`messages`).
//!
//! A **helper** is the same executable, started afresh. It leaves the grader's session, and answers
//! one request after another until its socket closes (`serve`). Namespaces and mounts are what
//! isolation costs, so a helper sets them up once, for all the runs of one submission
//! (`confinement`):
//!
//! - Under `full` (`full`), it forks into new user, mount, PID, network, IPC and host name
//!   namespaces (`namespaces`). The first process only waits. The copy, process 1 there, builds a
//!   file tree that holds nothing but the layout (`root`), and does the rest of the helper's work.
//! - Under `partial` (`partial`), there are no namespaces, and Landlock alone keeps a program to
//!   the layout (`rules`).
//! - At both levels, it puts itself under a seccomp filter that its programs inherit (`filter`,
//!   assembled by `bpf`).
//! - A helper that *watches* stays outside that filter. Each of its programs enters one that shows
//!   calls to the helper, which carries out what the kernel cannot confine, and notes what is
//!   refused (`watch`). That takes time, so most runs are not watched.
//! - With limits only, it confines nothing, and a second thread can note which files the program
//!   reads (`record`).
//!
//! For each run, the helper empties the scratch folder, prepares the program's start (`launch`),
//! and clones a child (`start`). It then samples the program's time and memory, kills whatever is
//! left at the end, and replies with the measurements (`sandbox::supervise`).
//!
//! That child becomes the **program**. Between `clone` and `execve` it takes its streams, its
//! Landlock rules and its resource limits (`sandbox::sys::spawn`). The helper stays outside those
//! rules, so that a program cannot trace it.
//!
//! A job may allow a *warm start* instead (`warm`). The helper then starts the program's
//! **interpreter** in that way, once. It waits beside the programs, and each of them is its fork.

mod bpf;
mod confinement;
mod downgrade;
mod enter_error;
mod filter;
mod full;
mod helpers;
mod launch;
mod layout;
mod messages;
mod namespaces;
mod partial;
mod record;
mod root;
mod rules;
mod serve;
mod start;
mod warm;
mod watch;

pub use helpers::{Helper, Helpers};
pub use serve::serve_if_helper;
pub use warm::can_shield;

/// A helper's first argument. Its level and the grader's version follow, and perhaps [`WATCHING`].
const SUBCOMMAND: &str = "__sandbox-helper";
const WATCHING: &str = "watching";
const VERSION: &str = env!("CARGO_PKG_VERSION");
