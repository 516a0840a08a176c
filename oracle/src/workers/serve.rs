//! The inside of a worker process.

use std::io::{self, BufRead, Write};
use std::panic::{self, PanicHookInfo};
use std::sync::{Mutex, PoisonError, mpsc};
use std::{process, thread};

use super::watchdog::{Watchdog, Watched};
use super::{GREETING, PANIC_MARK, Reply};
use crate::observation::{Ending, Observation};
use crate::observe::transcript::Transcript;
use crate::observe::{Request, observe};
use crate::outside::Shells;
use crate::settings::EngineKind;
use crate::text::printable;

/// A worker that still holds this much between runs makes way for a new one.
const MAX_IDLE_MEMORY: usize = 512 << 20;

static BOA_PANIC: Mutex<Option<Ending>> = Mutex::new(None);

/// Turns this process into a worker: answers a [`Pool`](super::Pool) on standard input and output,
/// and exits when the input ends, even in the middle of a run.
pub fn serve() -> ! {
    panic::set_hook(Box::new(report_panic));
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lock().lines().map_while(Result::ok) {
            let request: Request = serde_json::from_str(&line).expect("the parent sends requests");
            sender.send(request).expect("the main thread never ends");
        }
        leave();
    });
    send(GREETING.to_owned());
    let (mut watchdog, mut shells) = (Watchdog::new(), Shells::default());
    for request in requests {
        let reply = match request.engine {
            EngineKind::Outside => {
                let observation = shells.observe(&request);
                // A shell behind a wrapper script ends only with this worker's process group.
                let is_abandoned =
                    |it: &Observation| matches!(it.ending, Ending::Limit(_) | Ending::Quit(_));
                Reply { retiring: observation.as_ref().is_ok_and(is_abandoned), observation }
            }
            _ => answer(request, &mut watchdog),
        };
        send(serde_json::to_string(&reply).expect("a reply is plain data"));
        if reply.retiring {
            break;
        }
    }
    process::exit(0)
}

fn send(line: String) {
    if io::stdout().write_all((line + "\n").as_bytes()).is_err() {
        leave();
    }
}

/// Ends this process, whose parent is gone, and the shells that it has started.
fn leave() -> ! {
    #[cfg(unix)]
    if rustix::process::getpgrp() == rustix::process::getpid() {
        let _ = rustix::process::kill_current_process_group(rustix::process::Signal::KILL);
    }
    process::exit(0)
}

fn answer(request: Request, watchdog: &mut Watchdog) -> Reply {
    let (engine, limits) = (request.engine, request.limits);
    let transcript = Transcript::default();
    let recorder = transcript.clone();
    let run = move || observe(request, recorder);
    let watch = if engine == EngineKind::Boa {
        Watchdog::watch_new_thread
    } else {
        Watchdog::watch_kept_thread
    };
    let (observation, stuck) =
        match watch(watchdog, engine, Some(limits.timeout), Some(limits.max_memory), run) {
            Watched::Ended(observation) => (observation, false),
            Watched::Panicked => {
                let crash = BOA_PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
                let crash = crash.expect("any other panic ends the process");
                (Observation::new(transcript.take(), crash), false)
            }
            Watched::NotStarted(error) => {
                let problem = format!("a worker cannot start a thread: {error}; see `ulimit -a`");
                return Reply { observation: Err(problem), retiring: true };
            }
            Watched::Exceeded(limit) => {
                (Observation::new(transcript.take(), Ending::Limit(limit)), true)
            }
        };
    Reply {
        observation: Ok(observation),
        retiring: stuck || watchdog.idle_memory > MAX_IDLE_MEMORY,
    }
}

/// Boa panics often, and all that it can damage dies with its thread, so the worker lives on. Any
/// other panic ends the process at once, before it could unwind into machine code.
fn report_panic(panic: &PanicHookInfo) {
    let site = panic.location().map_or(String::new(), |at| {
        format!("{}:{}", without_registry_folder(at.file()), at.line())
    });
    let message = printable(panic.payload_as_str().unwrap_or_default());
    if thread::current().name() == Some(&EngineKind::Boa.to_string()) {
        let mut first = BOA_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        first.get_or_insert(Ending::Crash { site, message });
    } else {
        // The parent may be gone, and `eprintln!` would then panic again.
        let _ = writeln!(io::stderr(), "{PANIC_MARK}{site}: {message}");
        process::exit(101);
    }
}

/// Makes a dependency's path the same on every machine.
fn without_registry_folder(path: &str) -> &str {
    let in_registry = path.split_once("registry/src/").and_then(|(_, rest)| rest.split_once('/'));
    in_registry.map_or(path, |(_, in_crate)| in_crate)
}
