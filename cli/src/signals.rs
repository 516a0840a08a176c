//! The signals that ask a command to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::exit::Outcome;

/// A flag that Ctrl-C sets. So do the SIGTERM with which a scheduler ends a job, and the SIGHUP of
/// a terminal that closes.
pub fn stop_flag() -> Outcome<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let interrupted = stop.clone();
    ctrlc::set_handler(move || interrupted.store(true, Ordering::Relaxed))?;
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        signal_hook::flag::register(SIGTERM, stop.clone())?;
        // A handler would undo `nohup`.
        if is_ignored(SIGHUP) == Some(false) {
            signal_hook::flag::register(SIGHUP, stop.clone())?;
        }
    }
    Ok(stop)
}

/// `None` where there is no `/proc`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? & (1 << (signal - 1)) != 0)
}

/// With any handler, a write past `ulimit -f` is an error that we can explain and clean up after.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
        .expect("SIGXFSZ may be handled");
}
