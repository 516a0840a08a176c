//! A command that is told to end takes its children with it.

use std::fs;
use std::process::{Child, Command, Stdio};

use crate::harness::{Output, Sandbox};
use crate::processes::{busy_worker, processes, signal, spawn, status, wait_for};

#[track_caller]
fn wait_for_the_end_of(process: u32) {
    wait_for(|| status(process).is_none_or(|status| status[0] == "Z").then_some(()));
}

/// Starts a reduction, and waits until its test hangs in a process that has left the test's group.
fn hanging_reduction(sandbox: &Sandbox, launcher: &str) -> (Child, u32) {
    sandbox.write("a.js", "print('junk');\nprint('kept');\n");
    let id_file = sandbox.path("sleeper");
    let sleep = format!("echo $$ > \"{}\"; exec sleep 60", id_file.display());
    sandbox.write("test.sh", format!("grep -q kept a.js || timeout 60 sh -c '{sleep}'"));
    let mut command = Command::new(launcher);
    command.arg(env!("CARGO_BIN_EXE_birdstrike")).current_dir(sandbox.path(""));
    command.args("reduce a.js -o best.js --timeout 2m -j 1 --test".split(' ')).arg("sh test.sh");
    let reduction = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (reduction, wait_for(|| fs::read_to_string(&id_file).ok()?.trim().parse().ok()))
}

fn ignores_sighup(process: &str) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() & 1 == 1
}

#[test]
fn sigterm_and_sighup_end_a_reduction_with_its_best_result() {
    // The tests may themselves run under `nohup`.
    for name in ["TERM"].into_iter().chain((!ignores_sighup("self")).then_some("HUP")) {
        let sandbox = Sandbox::new();
        let (reduction, sleeper) = hanging_reduction(&sandbox, "env");
        let is_child = |&id: &u32| status(id).is_some_and(|it| it[1] == reduction.id().to_string());
        let children: Vec<u32> = processes().filter(is_child).collect();
        assert_eq!(children.len(), 2, "a worker and the test");
        signal(name, reduction.id());
        let output = Output::from(reduction.wait_with_output().unwrap()).exits(0).prints("kept");
        assert_eq!(output.complains("interrupted").stdout, sandbox.read("best.js"));
        children.into_iter().chain([sleeper]).for_each(wait_for_the_end_of);
    }
}

#[test]
fn nohup_is_respected() {
    let sandbox = Sandbox::new();
    let (reduction, _) = hanging_reduction(&sandbox, "nohup");
    let is_ignored = ignores_sighup(&reduction.id().to_string());
    signal("TERM", reduction.id());
    Output::from(reduction.wait_with_output().unwrap()).exits(0);
    assert!(is_ignored);
}

#[test]
fn a_busy_worker_of_test262_ends_with_its_parent() {
    let sandbox = Sandbox::with("suite/test/loop.js", "/*---\nflags: [raw]\n---*/\nfor (;;);");
    sandbox.write("suite/harness/sta.js", "");
    let mut parent = spawn(&sandbox, "test262 suite --timeout 2m");
    let worker = busy_worker(&parent);
    signal("TERM", parent.id());
    parent.wait().unwrap();
    wait_for_the_end_of(worker);
}

#[test]
fn a_score_that_is_ended_removes_its_folder() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("faults score typer --count-findings");
    command.env("TMPDIR", sandbox.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let score = command.spawn().unwrap();
    let worker = busy_worker(&score);
    signal("TERM", score.id());
    Output::from(score.wait_with_output().unwrap()).exits(0).complains("interrupted");
    wait_for_the_end_of(worker);
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}
