//! A process that ends together with all that it has started.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Dropping it kills them all.
pub struct ProcessTree(Child);

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessTree> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(ProcessTree)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        kill(&mut self.0);
        let _ = self.0.wait();
    }
}

/// Kills a process and, if it leads a group, all that it has started.
pub(super) fn kill(child: &mut Child) {
    #[cfg(unix)]
    unix::kill_tree(rustix::process::Pid::from_child(child));
    // This fails only if nothing is left to end.
    let _ = child.kill();
}

#[cfg(unix)]
mod unix {
    use std::fs;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    struct Process {
        id: Pid,
        parent: Pid,
        group: Pid,
    }

    /// The group is not enough: `timeout` and `setsid` leave it.
    pub fn kill_tree(leader: Pid) {
        // Stopped, the group starts nothing more. Mostly it has ended by now.
        if kill_process_group(leader, Signal::STOP).is_err() {
            return;
        }
        let (mut others, mut tree) = (processes(), vec![leader]);
        while let Some(index) =
            others.iter().position(|it| tree.contains(&it.parent) || tree.contains(&it.group))
        {
            tree.push(others.swap_remove(index).id);
        }
        for id in tree {
            let _ =
                kill_process_group(id, Signal::KILL).or_else(|_| kill_process(id, Signal::KILL));
        }
    }

    /// None where there is no `/proc`.
    fn processes() -> Vec<Process> {
        let pid = |text: &str| Pid::from_raw(text.parse().ok().filter(|&id| id > 0)?);
        let read = |entry: fs::DirEntry| {
            let id = pid(entry.file_name().to_str()?)?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            let stat = String::from_utf8_lossy(&stat);
            // The name comes first, in parentheses, and then the state.
            let mut fields = stat.rsplit_once(") ")?.1.split(' ').skip(1);
            Some(Process { id, parent: pid(fields.next()?)?, group: pid(fields.next()?)? })
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
    }
}
