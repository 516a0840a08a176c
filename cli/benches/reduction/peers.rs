//! reduce-me.js in Birdstrike's reducer, and in each other one that is installed.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::{BIRDSTRIKE, Outcome, REDUCE_ME, birdstrike};

/// Each reduces `a.js` in place, while `TEST` exits with 0.
const PEERS: [(&str, &[&str]); 4] = [
    ("lithium", &["outputs", "--search", "nonconformance", "TEST", "a.js"]),
    ("treereduce-javascript", &["--stable", "-s", "a.js", "-o", "a.js", "--", "TEST", "@@.js"]),
    ("cvise", &["--not-c", "TEST", "a.js"]),
    ("shrinkray", &["--ui", "basic", "TEST", "a.js"]),
];

pub fn names() -> [&'static str; 4] {
    PEERS.map(|(name, _)| name)
}

pub fn measure(folder: &Path, only: &[String], patience: Duration) -> Outcome {
    println!("{:24}{:>11}{:>9}", "reduce-me.js", "characters", "seconds");
    println!("{:24}{:>11}", "as it is", characters(REDUCE_ME));
    fs::write(folder.join("input.js"), REDUCE_ME)?;
    let (_, seconds) =
        birdstrike(folder, &["reduce", "--subject", "boa", "input.js", "-o", "a.js"])?;
    report(folder, "birdstrike", seconds)?;

    // Peers get the verdict as their test, which also keeps them away from unspecified behaviour.
    let test = folder.join("test.sh");
    let check = format!("'{BIRDSTRIKE}' check --subject boa --plan quick --max-steps 100000");
    fs::write(&test, format!("#!/bin/sh\n{check} \"${{1:-a.js}}\" | grep ': nonconformance$'\n"))?;
    Command::new("chmod").arg("+x").arg(&test).status()?;
    let path = env::var_os("PATH").unwrap_or_default();
    for (peer, arguments) in PEERS {
        if !only.is_empty() && !only.iter().any(|name| name == peer) {
            continue;
        }
        if !env::split_paths(&path).any(|place| place.join(peer).exists()) {
            println!("{peer:24} is not installed");
            continue;
        }
        fs::write(folder.join("a.js"), REDUCE_ME)?;
        let mut command = Command::new("timeout");
        command.args(["--signal", "INT", &patience.as_secs().to_string(), peer]);
        command.args(arguments.iter().map(|&a| if a == "TEST" { &test } else { Path::new(a) }));
        command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null());
        let began = Instant::now();
        command.stderr(Stdio::null()).status()?;
        report(folder, peer, began.elapsed().as_secs_f64())?;
    }
    Ok(())
}

fn report(folder: &Path, reducer: &str, seconds: f64) -> Outcome {
    let (check, _) = birdstrike(folder, &["check", "--subject", "boa", "a.js"])?;
    let size = characters(&fs::read_to_string(folder.join("a.js"))?);
    println!("{reducer:24}{size:>11}{seconds:>9.1}  {}", check["verdict"]);
    Ok(())
}

/// Without white space and comment lines.
fn characters(text: &str) -> usize {
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(str::chars).filter(|character| !character.is_whitespace()).count()
}
