//! What another process has used.

use std::fs;
use std::time::Duration;

/// Of a process and all that it has started, such as the shell behind a wrapper script.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub cpu_time: Duration,
    /// Resident bytes.
    pub memory: usize,
}

impl Usage {
    /// `None` where there is no `/proc`.
    pub fn of(process: u32) -> Option<Usage> {
        /// Linux reports times to user space in these, whatever its own clock.
        const TICK: Duration = Duration::from_millis(10);
        let read = |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).ok();
        // After the name come the state, ten numbers, its two times, and those of ended children.
        let stat = read("stat")?;
        let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(4);
        let ticks: u32 = times.filter_map(|time| time.parse::<u32>().ok()).sum();
        let status = read("status")?;
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        let memory = size.and_then(|size| size.trim().parse::<usize>().ok()).unwrap_or(0) << 10;
        let children = read(&format!("task/{process}/children")).unwrap_or_default();
        let children = children.split_whitespace().filter_map(|id| Usage::of(id.parse().ok()?));
        Some(children.fold(Usage { cpu_time: TICK * ticks, memory }, |sum, child| Usage {
            cpu_time: sum.cpu_time + child.cpu_time,
            memory: sum.memory + child.memory,
        }))
    }
}
