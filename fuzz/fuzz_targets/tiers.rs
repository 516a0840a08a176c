//! Generates a program from libFuzzer's bytes, and compares the JIT tiers with the interpreter.

#![no_main]

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::{env, fmt, fs, panic, process};

use arbitrary::{Arbitrary, Unstructured};
use birdstrike_oracle::internal::parse_fault;
use birdstrike_oracle::{Header, Limits, Settings, compare_tiers};

static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let mut settings = Settings::default();
    settings.limits = Limits::for_generated_programs();
    settings.fault = env::var("BIRDSTRIKE_FAULT").ok().map(|name| {
        parse_fault(&name).unwrap_or_else(|problem| {
            eprintln!("error: BIRDSTRIKE_FAULT={name}: {problem}");
            process::exit(2)
        })
    });
    settings
});

/// For the panic hook, which runs on the engine's thread.
static RUNNING: Mutex<Option<Program>> = Mutex::new(None);

#[derive(Clone)]
struct Program {
    source: String,
    /// libFuzzer names an artifact after the SHA-1 of its bytes.
    hash: String,
}

impl<'a> Arbitrary<'a> for Program {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let all = bytes.peek_bytes(bytes.len()).unwrap_or_default();
        let hash = sha1_smol::Sha1::from(all).hexdigest();
        Ok(Program { source: birdstrike_generator::generate(bytes), hash })
    }
}

/// What `cargo fuzz fmt` shows.
impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

impl Program {
    fn path(&self, kind: &str) -> PathBuf {
        let mut flags =
            env::args().filter_map(|a| Some(a.strip_prefix("-artifact_prefix=")?.into()));
        let prefix: String = flags.next_back().unwrap_or_default();
        format!("{prefix}{kind}-{}.js", self.hash).into()
    }

    fn save(&self, kind: &str, header: &Header) {
        if let Err(error) = fs::write(self.path(kind), header.attach(&self.source)) {
            eprintln!("error: cannot write {}: {error}", self.path(kind).display());
        }
    }

    fn finish(&self) {
        // If it could not be written, that has been reported.
        let _ = fs::remove_file(self.path("unfinished"));
    }

    fn report(&self, header: &Header, failure: &str) {
        self.save("crash", header);
        self.finish();
        let quoted = self.path("crash").display().to_string().replace('\'', r"'\''");
        eprintln!("\n{}\n{failure}", self.source);
        eprintln!("Reduce it with:\n\n\tcargo run --release -- reduce '{quoted}'\n");
    }
}

fn start() {
    LazyLock::force(&SETTINGS);
    let print_and_abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if let Some(program) = RUNNING.lock().ok().and_then(|mut running| running.take()) {
            program.report(&Header::from(&*SETTINGS), "crash: the engine panicked\n");
        }
        print_and_abort(panic);
    }));
}

libfuzzer_sys::fuzz_target!(init: start(), |program: Program| {
    // A signal in machine code leaves no chance to write anything afterwards.
    program.save("unfinished", &Header::from(&*SETTINGS));
    *RUNNING.lock().expect("a panic aborts") = Some(program.clone());
    // It gives each run a thread with enough stack.
    let judgement = compare_tiers(&program.source, &SETTINGS);
    if judgement.verdict.is_finding() {
        let failure = format!("{}: {}\n{}", judgement.verdict, judgement.reason, judgement.diff());
        program.report(&judgement.header(), &failure);
        process::abort();
    }
    program.finish();
});
