//! What Ctrl-C and `SIGTERM` do while programs run.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::exit::Exit;
use crate::sandbox::Sandbox;
use crate::support::error::{Error, Result};

/// `timeout` and some shells send one signal twice within this time: to the process, then to its group.
const ECHO: Duration = Duration::from_millis(200);

/// That of the latest run. A weak hold, so that it still cleans up when its runner is dropped.
static SANDBOX: Mutex<Option<Weak<Sandbox>>> = Mutex::new(None);

/// The first signal ends the programs, and lets the reports be written. A second one ends all.
pub fn cancel_on_signal(sandbox: Arc<Sandbox>) -> Result<()> {
    if SANDBOX.lock().replace(Arc::downgrade(&sandbox)).is_some() {
        return Ok(());
    }
    let failed = |cause| Error::judge(format!("signals cannot be caught: {cause}"));
    let mut signals = Signals::new([SIGINT, SIGTERM]).map_err(failed)?;
    let watch = move || {
        let mut first = None;
        for _ in signals.forever() {
            let is_second = first.get_or_insert_with(Instant::now).elapsed() > ECHO;
            match SANDBOX.lock().as_ref().and_then(Weak::upgrade) {
                Some(sandbox) if !is_second => sandbox.cancel(),
                _ => std::process::exit(Exit::Interrupted as i32),
            }
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop).map_err(failed)
}
