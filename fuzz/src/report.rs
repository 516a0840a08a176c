//! Reports a failure from a second process, since a signal leaves the first no chance to.
//!
//! The target tells the reporter of each program before it runs, and again when it has passed. If
//! the pipe closes in between, libFuzzer has written its artifact and the target is dead. Ctrl-C
//! ends both processes, so it reports nothing.

use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, process};

use crate::input::{hash, without_controls};

/// The first argument of the reporter, which gets the target's after it.
pub(crate) const FLAG: &str = "--reporter";

/// The input's hash, the program with its header, and what is wrong if the target dies now.
type Report = (String, String, String);

static REPORTER: LazyLock<Mutex<Child>> = LazyLock::new(|| {
    let mut command = Command::new(crate::this_program());
    command.arg(FLAG).args(env::args_os().skip(1)).stdin(Stdio::piped());
    Mutex::new(command.spawn().expect("the system has room for one more process"))
});

/// Says what to report if this process dies before the next call.
pub(crate) fn prepare(report: Option<Report>) {
    let line = serde_json::to_string(&report).expect("a report is plain data") + "\n";
    let mut reporter = REPORTER.lock().expect("a panic aborts");
    // This fails only after Ctrl-C.
    let _ = reporter.stdin.as_mut().expect("it is piped").write_all(line.as_bytes());
}

pub(crate) fn serve() -> ! {
    let last = io::stdin().lock().lines().map_while(Result::ok).last();
    let report: Option<Report> = last.and_then(|line| serde_json::from_str(&line).ok()?);
    if let Some((hash, program, failure)) = report {
        let mut path = artifact(&hash).into_os_string();
        path.push(".js");
        let path = Path::new(&path);
        let advice = match save(path, &program) {
            Ok(()) => {
                let quoted = path.to_string_lossy();
                let quoted = shlex::try_quote(&quoted).expect("a path has no zero byte");
                format!("Reduce it with:\n\n\tcargo run --release -- reduce {quoted}")
            }
            Err(error) => format!("error: cannot write {}: {error}", path.display()),
        };
        // One write, since cargo-fuzz starts to print at the same time.
        let text = format!("\n{}\n{failure}\n{advice}\n\n", without_controls(&program));
        eprint!("{text}");
    }
    process::exit(0)
}

/// The file that holds the input with this hash. A process that was killed leaves none.
fn artifact(input_hash: &str) -> PathBuf {
    let arguments: Vec<String> = env::args_os().map(|it| it.to_string_lossy().into()).collect();
    let flag = |name| arguments.iter().rev().find_map(|it| it.strip_prefix(name));
    let named = |kind| format!("{}{kind}-{input_hash}", flag("-artifact_prefix=").unwrap_or(""));
    let exact = flag("-exact_artifact_path=").map(str::to_owned);
    let replayed = arguments.iter().skip(1).cloned();
    let mut places =
        exact.into_iter().chain(["crash", "timeout", "oom"].map(named)).chain(replayed);
    let found = places.find(|path| fs::read(path).is_ok_and(|bytes| hash(&bytes) == input_hash));
    found.unwrap_or_else(|| named("unfinished")).into()
}

fn save(path: &Path, program: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(program.as_bytes())?;
    // cargo-fuzz takes each file that is newer than its own start for an artifact.
    file.set_modified(fs::metadata(crate::this_program())?.modified()?)
}
