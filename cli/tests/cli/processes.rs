//! Signals, and the lives of workers.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Output, Sandbox};

/// Keeps a worker busy until something outside ends it.
const ENDLESS: &str = "check --max-steps 99999999999999 --timeout 10m loop.js";

fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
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
fn status(process: u32) -> Option<Vec<String>> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(stat.rsplit_once(") ")?.1.split(' ').map(str::to_owned).collect())
}

/// A worker of `parent` that has used a tenth of a second of CPU time.
fn busy_worker(parent: &Child) -> u32 {
    const USER_TICKS: usize = 11;
    let is_busy_child = |status: Vec<String>| {
        status[1] == parent.id().to_string() && status[USER_TICKS].parse::<u32>().unwrap() >= 10
    };
    wait_for(|| processes().find(|&id| status(id).is_some_and(is_busy_child)))
}

fn processes() -> impl Iterator<Item = u32> {
    let entries = fs::read_dir("/proc").unwrap();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn signal(name: &str, process: u32) {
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
    signal("INT", campaign.id());
    let summary = Output::from(campaign.wait_with_output().unwrap()).json();
    second.exits(2).complains("another campaign");
    assert!(summary["seconds"].as_f64().unwrap() < 50.0);
    let position = format!("\"position\": {}", summary["programs"]);
    assert!(sandbox.read("birdstrike-out/campaign.json").contains(&position));
}

#[test]
fn ctrl_c_leaves_a_reduction_with_its_best_result() {
    let sandbox = Sandbox::with("a.js", "print('junk');\nprint('kept');\n");
    sandbox.write("test.sh", "grep -q kept a.js || sleep 60");
    let mut command = sandbox.command("reduce a.js -o best.js --timeout 2m -j 1 --test");
    let reduction = command.arg("sh test.sh").stdout(Stdio::piped()).stderr(Stdio::piped());
    let reduction = reduction.spawn().unwrap();
    let is_sleeping = |id: u32| {
        let line = fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
        let folder = fs::read_link(format!("/proc/{id}/cwd")).unwrap_or_default();
        line.starts_with("sleep") && folder.join("a.js").exists()
    };
    let sleeper = wait_for(|| processes().find(|&id| is_sleeping(id)));
    signal("INT", reduction.id());
    let output = Output::from(reduction.wait_with_output().unwrap()).exits(0).prints("kept");
    assert_eq!(output.complains("interrupted").stdout, sandbox.read("best.js"));
    wait_for(|| status(sleeper).is_none_or(|status| status[0] == "Z").then_some(()));
}
