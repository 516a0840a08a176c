//! Signals, and the lives of workers.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{MUTATING_FAULTS, Output, Sandbox};

/// Keeps a worker busy until something outside ends it.
const ENDLESS: &str = "check --max-steps 99999999999999 --timeout 10m loop.js";

pub fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
pub fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The fields of /proc/PID/stat from the third on: state, parent and so forth.
pub fn status(process: u32) -> Option<Vec<String>> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(stat.rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect())
}

/// A worker of `parent` that has used a tenth of a second of CPU time.
pub fn busy_worker(parent: &Child) -> u32 {
    const USER_TICKS: usize = 11;
    let is_busy_child = |status: Vec<String>| {
        status[1] == parent.id().to_string() && status[USER_TICKS].parse::<u32>().unwrap() >= 10
    };
    wait_for(|| processes().find(|&id| status(id).is_some_and(is_busy_child)))
}

pub fn processes() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").unwrap();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

pub fn signal(name: &str, process: u32) {
    let kill = format!("kill -{name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_busy_worker_dies_with_its_parent() {
    let sandbox = Sandbox::with("loop.js", "for (;;);");
    let mut parent = spawn(&sandbox, ENDLESS);
    let worker = busy_worker(&parent);
    parent.kill().unwrap();
    parent.wait().unwrap();
    wait_for(|| status(worker).is_none_or(|status| status[0] == "Z").then_some(()));
}

#[test]
fn a_death_that_does_not_repeat_is_flaky() {
    let sandbox = Sandbox::with("loop.js", "for (;;);");
    let parent = spawn(&sandbox, &ENDLESS.replace("10m", "1s"));
    signal("KILL", busy_worker(&parent));
    Output::from(parent.wait_with_output().unwrap()).exits(1).prints("flaky").prints("SIGKILL");
}

#[test]
fn a_campaign_locks_its_folder_and_ends_in_good_order_on_ctrl_c() {
    let sandbox = Sandbox::new();
    let campaign = spawn(&sandbox, "fuzz --json --jobs 1 --seed 1 --time 60s");
    wait_for(|| sandbox.path("birdstrike-out/campaign.json").exists().then_some(()));
    let second = sandbox.run("fuzz --programs 1");
    let merge = sandbox.run("merge all birdstrike-out");
    sandbox.run("report").exits(0);
    signal("INT", campaign.id());
    let summary = Output::from(campaign.wait_with_output().unwrap()).json();
    second.exits(2).complains("another campaign");
    merge.exits(2).complains("another campaign");
    assert!(summary["seconds"].as_f64().unwrap() < 50.0);
    let position = format!("\"position\": {}", summary["programs"]);
    assert!(sandbox.read("birdstrike-out/campaign.json").contains(&position));
}

#[test]
fn a_campaign_replaces_a_worker_and_ends_in_good_order_on_sigterm() {
    let sandbox = Sandbox::new();
    let campaign = spawn(&sandbox, "fuzz --json --jobs 1 --seed 1 --time 60s");
    let first = busy_worker(&campaign);
    signal("KILL", first);
    let second = wait_for(|| Some(busy_worker(&campaign)).filter(|&worker| worker != first));
    signal("TERM", campaign.id());
    let summary = Output::from(campaign.wait_with_output().unwrap()).json();
    assert!(summary["seconds"].as_f64().unwrap() < 50.0 && status(second).is_none());
}

#[test]
fn a_worker_that_hangs_or_fills_memory_in_native_code_is_replaced() {
    let sandbox = Sandbox::with("a.js", "/(a*)*b\\1/.test('a'.repeat(60));");
    sandbox.write("b.js", "for (const all = []; ; ) all.push('x'.repeat(1 << 20).toUpperCase());");
    sandbox.write("c.js", "print(1);");
    let checked = sandbox.run("check --json --jobs 1 --timeout 500ms --max-memory 8M .").exits(3);
    let lines = checked.json_lines();
    assert!(lines[0]["reason"].as_str().unwrap().contains("time"), "{}", lines[0]);
    assert!(lines[1]["reason"].as_str().unwrap().contains("memory"), "{}", lines[1]);
    assert_eq!(lines[2]["verdict"], "agree");
}

/// Asserts that the findings in the folder `cut` replay, and that it can be resumed to the very
/// state of a campaign that was never cut short.
fn assert_resumes(sandbox: &Sandbox, programs: u64) {
    let fuzz = format!("{MUTATING_FAULTS} --no-reduce");
    let lines = sandbox.run("check --json --plan quick cut/findings").exits(1).json_lines();
    assert!(lines.iter().all(|line| line["finding"] == true), "{lines:?}");
    let done = sandbox.read_json("cut/campaign.json")["streams"][0]["position"].as_u64().unwrap();
    let all = programs.max(done + 1);
    sandbox.run(&format!("{fuzz} --programs {} --out cut", all - done)).exits(1);
    sandbox.run(&format!("{fuzz} --programs {all} --out whole")).exits(1);
    assert_eq!(sandbox.campaign_files("cut"), sandbox.campaign_files("whole"));
    assert_eq!(sandbox.read_json("cut/history/1-0-of-1.json")["statistics"]["programs"], all);
}

#[test]
fn a_killed_campaign_keeps_what_it_reported_and_resumes() {
    let sandbox = Sandbox::with_faults_of_boa();
    let mut campaign =
        spawn(&sandbox, &format!("{MUTATING_FAULTS} --no-reduce --programs 40 --out cut"));
    let mut news = BufReader::new(campaign.stderr.take().unwrap()).lines().map(Result::unwrap);
    let folder = news.find(|line| line.contains("cut/findings/")).unwrap();
    campaign.kill().unwrap();
    campaign.wait().unwrap();
    assert_eq!(sandbox.read_json(&format!("{}/finding.json", folder.trim()))["format"], 1);
    assert_resumes(&sandbox, 40);
}

#[test]
fn a_campaign_that_runs_out_of_room_keeps_what_it_reported_and_resumes() {
    let sandbox = Sandbox::with_faults_of_boa();
    let fuzz = format!("{MUTATING_FAULTS} --no-reduce --out cut");
    sandbox.run(&format!("{fuzz} --programs 30")).exits(1);
    let cut = sandbox.shell(&format!("ulimit -f 2; birdstrike {fuzz} --programs 10"));
    cut.exits(2).complains("cannot write cut/").complains("make room");
    assert_resumes(&sandbox, 40);
}

#[test]
fn ctrl_c_leaves_a_reduction_with_its_best_result() {
    let sandbox = Sandbox::with("a.js", "print('junk');\nprint('kept');\n");
    // The fraction tells it from any other `sleep` on the machine.
    let seconds = format!("60.{}", std::process::id());
    sandbox.write("test.sh", format!("grep -q kept a.js || sleep {seconds}"));
    let mut command = sandbox.command("reduce a.js -o best.js --timeout 2m -j 1 --test");
    let reduction = command.arg("sh test.sh").stdout(Stdio::piped()).stderr(Stdio::piped());
    let reduction = reduction.spawn().unwrap();
    let is_sleeping = |id: u32| {
        let line = fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
        line == format!("sleep\0{seconds}\0")
    };
    let sleeper = wait_for(|| processes().find(|&id| is_sleeping(id)));
    signal("INT", reduction.id());
    let output = Output::from(reduction.wait_with_output().unwrap()).exits(0).prints("kept");
    assert_eq!(output.complains("interrupted").stdout, sandbox.read("best.js"));
    wait_for(|| status(sleeper).is_none_or(|status| status[0] == "Z").then_some(()));
}
