//! What Ctrl-C and `SIGTERM` do while programs run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::exit::Exit;
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Result};

/// `timeout` and some shells send one signal twice within this time: to the process, then to its group.
const ECHO: Duration = Duration::from_millis(200);

/// The first signal ends the programs, and lets the reports be written. A second one ends all.
pub fn cancel_on_signal(sandbox: Arc<Sandbox>) -> Result<()> {
    let failed = |cause| Error::judge(format!("signals cannot be caught: {cause}"));
    let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(failed)?;
    // A weak hold, so that the sandbox still cleans up when the runner is dropped.
    let sandbox = Arc::downgrade(&sandbox);
    let watch = move || {
        let mut first = None;
        for _ in signals.forever() {
            let is_second = first.get_or_insert_with(Instant::now).elapsed() > ECHO;
            match sandbox.upgrade() {
                Some(sandbox) if !is_second => sandbox.cancel(),
                _ => std::process::exit(Exit::Interrupted as i32),
            }
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop).map_err(failed)
}
