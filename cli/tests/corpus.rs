//! Every file under corpus/ is a test, which has the file's path for its name.

use std::fs;
use std::path::Path;
use std::process::Command;

use birdstrike_oracle::Header;
use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;
use walkdir::WalkDir;

type Outcome = Result<(), Failed>;
type Test = fn(&Path) -> Outcome;

const FOLDERS: [(&str, Test); 5] = [
    ("other-engines", bug_of_another_engine),
    ("seeds", seed),
    ("oracle-faults", oracle_fault),
    ("regressions", regression),
    ("witnesses", witness),
];
const PASSES: &[&str] = &["agree", "oracle-fault"];
const FINDINGS: &[&str] = &["miscompile", "crash", "hang", "nonconformance", "disputed"];

fn main() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
    let mut trials = Vec::new();
    for (folder, test) in FOLDERS {
        for entry in WalkDir::new(corpus.join(folder)).sort_by_file_name() {
            let file = entry.unwrap().into_path();
            if file.extension().is_some_and(|it| it == "js" || it == "mjs") {
                let name = file.strip_prefix(&corpus).unwrap().display().to_string();
                trials.push(Trial::test(name, move || test(&file)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn birdstrike(arguments: &str, file: &Path) -> Result<std::process::Output, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_birdstrike"));
    Ok(command.args(arguments.split_whitespace()).arg(file).output()?)
}

fn expect_verdict(flags: &str, file: &Path, allowed: &[&str], advice: &str) -> Outcome {
    let output = birdstrike(&format!("check --json --jobs 1 {flags}"), file)?;
    let result: Value = serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    if !allowed.iter().any(|&verdict| result["verdict"] == verdict) {
        return Err(format!("{advice}\n{result:#}").into());
    }
    Ok(())
}

fn expect_output(flags: &str, file: &Path, right: &str) -> Outcome {
    let output = birdstrike(&format!("run {flags}"), file)?;
    if !output.status.success() || String::from_utf8_lossy(&output.stdout).trim_end() != right {
        return Err(format!("`run {flags}` has to print {right}, and gives {output:?}").into());
    }
    Ok(())
}

fn seed(file: &Path) -> Outcome {
    expect_verdict("", file, &["agree"], "A seed has to run alike everywhere.")
}

/// A file with one fault of boa starts with `// Right: OUTPUT. Boa`.
fn oracle_fault(file: &Path) -> Outcome {
    let advice = "If an upgrade of boa or QuickJS has fixed this, move it to corpus/seeds/.";
    expect_verdict("", file, &["oracle-fault"], advice)?;
    let source = fs::read_to_string(file)?;
    let comment = source.strip_prefix("// Right: ").and_then(|rest| rest.split_once(". Boa"));
    let Some((right, _)) = comment else { return Ok(()) };
    expect_output("", file, right)?;
    // The first verdict would also hold if only QuickJS were wrong.
    expect_verdict("--subject boa", file, &["nonconformance", "crash"], advice)
}

/// Its first line is `// prints: OUTPUT`.
fn bug_of_another_engine(file: &Path) -> Outcome {
    let source = fs::read_to_string(file)?;
    let right = source.lines().next().and_then(|it| it.strip_prefix("// prints: "));
    expect_output(
        "--allow-natives-syntax --eager",
        file,
        right.ok_or("It needs its right output.")?,
    )
}

fn regression(file: &Path) -> Outcome {
    expect_verdict("--plan thorough --no-fault", file, PASSES, "This fault is back.")?;
    let source = fs::read_to_string(file)?;
    if let Some(right) = source.lines().next().and_then(|it| it.strip_prefix("// prints: ")) {
        for flags in [
            "--max-tier interpreter",
            "--max-tier baseline --eager",
            "--max-tier middle --eager",
            "--eager",
        ] {
            expect_output(flags, file, right)?;
        }
    }
    if Header::read(&source)?.is_some_and(|header| header.fault.is_some()) {
        expect_verdict("--plan thorough", file, FINDINGS, "This no longer shows its fault.")?;
    }
    Ok(())
}

fn witness(file: &Path) -> Outcome {
    expect_verdict("--plan quick", file, FINDINGS, "This no longer shows its fault.")?;
    expect_verdict("--no-fault", file, PASSES, "This fails without its fault.")
}
