//! What Ctrl-C and `SIGTERM` do while programs run.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::exit::Exit;
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Result};

/// Signals within this time count as one: `timeout` and some shells signal the process, then its group.
const SAME_SIGNAL_WITHIN: Duration = Duration::from_millis(200);

/// The sandbox of the latest run. The reference is weak, so that a sandbox still cleans up when its
/// runner is dropped.
static LATEST_SANDBOX: Mutex<Option<Weak<Sandbox>>> = Mutex::new(None);

/// The first signal ends the programs, and lets the reports be written. A second one ends ojudge.
pub fn cancel_on_signal(sandbox: &Arc<Sandbox>) -> Result<()> {
    let is_handling_already = LATEST_SANDBOX.lock().replace(Arc::downgrade(sandbox)).is_some();
    if is_handling_already {
        return Ok(());
    }
    let failed = |cause| Error::judge(format!("signals cannot be caught: {cause}"));
    let signals = Signals::new([SIGINT, SIGTERM]).map_err(failed)?;
    std::thread::Builder::new().spawn(|| handle(signals)).map_err(failed)?;
    Ok(())
}

fn handle(mut signals: Signals) {
    let mut first_signal = None;
    for _ in signals.forever() {
        let is_second =
            first_signal.get_or_insert_with(Instant::now).elapsed() > SAME_SIGNAL_WITHIN;
        match LATEST_SANDBOX.lock().as_ref().and_then(Weak::upgrade) {
            Some(sandbox) if !is_second => sandbox.cancel(),
            _ => std::process::exit(Exit::Interrupted as i32),
        }
    }
}
