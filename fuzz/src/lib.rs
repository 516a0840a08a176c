//! What the cargo-fuzz targets share. It is internal to Birdstrike and has no stable API.

mod counters;
mod input;
mod mutation;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::{env, process};

use birdstrike_oracle::internal::parse_fault;
use birdstrike_oracle::{
    Header, Judgement, Limits, Pool, Settings, Worker, WorkerCommand, WorkerError,
};
pub use input::{Program, Text};
pub use mutation::{cross_programs, mutate_program, mutate_text};

const WORKER_FLAG: &str = "--worker";

/// The compilers make many small allocations. A sanitizer checks only what its own allocator gives.
#[cfg(not(sanitized))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs before libFuzzer reads its flags, and does not return in a reporter.
pub fn start() {
    if has_role(report::FLAG) {
        report::serve();
    }
    // A bad planted fault is an error before the first run.
    settings();
}

/// Like [`start`], for a target that calls [`in_worker`]. Only this links boa and QuickJS in.
pub fn start_with_worker() {
    if has_role(WORKER_FLAG) {
        birdstrike_oracle::serve();
    }
    start();
}

fn has_role(flag: &str) -> bool {
    env::args_os().nth(1).is_some_and(|first| first == flag)
}

fn this_program() -> PathBuf {
    // This link leads to the running build even after cargo has replaced its file.
    let linux = cfg!(target_os = "linux").then(|| Ok("/proc/self/exe".into()));
    linux.unwrap_or_else(env::current_exe).expect("the system knows the running program")
}

/// Those of a campaign, with the planted fault that `BIRDSTRIKE_FAULT` names.
pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.limits = Limits::for_generated_programs();
    settings.warms_itself_up = true;
    settings.fault = env::var("BIRDSTRIKE_FAULT").ok().map(|name| {
        parse_fault(&name).unwrap_or_else(|problem| {
            eprintln!("error: BIRDSTRIKE_FAULT={name}: {problem}");
            process::exit(2)
        })
    });
    settings
}

/// Does `work` in a process whose crashes and hangs do not end this one.
pub fn in_worker<T>(work: impl FnOnce(&mut Worker) -> Result<T, WorkerError>) -> T {
    static POOL: LazyLock<Mutex<Pool>> = LazyLock::new(|| {
        let command = WorkerCommand::new(this_program(), [WORKER_FLAG]);
        Mutex::new(Pool::new(&command, NonZeroUsize::MIN))
    });
    work(POOL.lock().expect("a panic aborts").worker()).expect("a worker starts")
}

impl<const IS_TEXT: bool> Program<IS_TEXT> {
    /// Aborts if `judge` gives a finding. That is reported, as is any other death in the meantime.
    pub fn test(&self, settings: &Settings, judge: impl FnOnce(&str) -> Option<Judgement>) {
        let prepare = |header: Header, failure: String| {
            report::prepare(Some((self.hash.clone(), header.attach(&self.source), failure)));
        };
        prepare(Header::from(settings), "The process ended while it ran this program.\n".into());
        if let Some(judgement) = judge(&self.source) {
            let Judgement { verdict, reason, .. } = &judgement;
            if verdict.is_finding() {
                prepare(judgement.header(), format!("{verdict}: {reason}\n{}", judgement.diff()));
                process::abort();
            }
            counters::count(&judgement.signals());
        }
        report::prepare(None);
    }
}
