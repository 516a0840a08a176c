//! Times a campaign against an outside engine, beside that engine's bare shell on the same programs
//! and under the same flags. Both run on one core, which takes `taskset`.
//!
//! `cargo bench -p birdstrike --bench outside -- node jsc duk`

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const PROGRAMS: usize = 120;
/// For a shell that has only a console.
const PRINT: &str =
    "if (typeof print !== 'function') globalThis.print = (line) => console.log(line);";

fn main() -> Outcome {
    for shell in std::env::args().skip(1).filter(|word| !word.starts_with("--")) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let profile =
            Command::new(env!("CARGO_BIN_EXE_birdstrike")).args(["profile", &shell]).output()?;
        if !profile.status.success() {
            return Err(String::from_utf8_lossy(&profile.stderr).into());
        }
        fs::write(folder.join("profile.toml"), &profile.stdout)?;
        let ours = campaign(&folder)?;
        let bare = bare_shell(&folder, &String::from_utf8(profile.stdout)?)?;
        let share = 100.0 * ours / bare;
        println!("{shell}: {ours:.1} programs a second, and the bare shell {bare:.1}: {share:.0}%");
    }
    Ok(())
}

fn on_one_core() -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", "0"]).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Programs a second. The quick plan draws no stress flags, so its flags are the profile's own.
fn campaign(folder: &Path) -> Outcome<f64> {
    let flags =
        "--subject profile.toml --plan quick --seed 1 --jobs 1 --no-reduce --save-programs all";
    let mut fuzz = on_one_core();
    fuzz.args([env!("CARGO_BIN_EXE_birdstrike"), "fuzz", "--programs", &PROGRAMS.to_string()]);
    let began = Instant::now();
    fuzz.args(flags.split(' ')).current_dir(folder).status()?;
    Ok(PROGRAMS as f64 / began.elapsed().as_secs_f64())
}

/// Programs a second, where each runs under the reference flags and under the first optimizing set.
fn bare_shell(folder: &Path, profile: &str) -> Outcome<f64> {
    let words = |key: &str| {
        let list = profile.lines().find_map(|line| line.strip_prefix(key))?.split(']').next()?;
        Some(Vec::from_iter(list.split('"').skip(1).step_by(2)))
    };
    let shell = words("command = ").ok_or("the profile has no command")?;
    let sets = Vec::from_iter(
        [words("reference = ").unwrap_or_default()].into_iter().chain(words("optimized = ")),
    );
    let mut files = Vec::new();
    for entry in fs::read_dir(folder.join("all"))? {
        let file = entry?.path();
        if profile.contains("\nscript = ") {
            let text = fs::read_to_string(&file)?;
            fs::write(&file, text.replacen("var $seen", &format!("{PRINT} var $seen"), 1))?;
        }
        files.push(file);
    }
    let began = Instant::now();
    for (file, flags) in files.iter().flat_map(|file| sets.iter().map(move |flags| (file, flags))) {
        let (flags, variables): (Vec<&str>, Vec<&str>) =
            flags.iter().partition(|it| it.starts_with('-'));
        // The campaign gives a program three seconds too.
        on_one_core()
            .args(["timeout", "3"])
            .envs(variables.iter().filter_map(|it| it.split_once('=')))
            .args(&shell)
            .args(flags)
            .arg(file)
            .status()?;
    }
    Ok(files.len() as f64 / began.elapsed().as_secs_f64())
}
