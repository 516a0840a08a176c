//! The job-array script, with the test in Slurm's place.

use crate::harness::{Output, Sandbox};

const SCRIPT: &str = include_str!("../../../fuzz/slurm/campaign.sbatch");

/// Runs one task of an array of two. Its `sbatch` only notes what it is given.
fn run_task(sandbox: &Sandbox, variables: &str) -> Output {
    sandbox.shell(&format!(
        "chmod +x sbatch; PATH=$PWD:$PATH BIRDSTRIKE=$0 SLURM_JOB_PARTITION=main \
         SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_COUNT=2 SLURM_CPUS_PER_TASK=1 {variables} \
         bash campaign.sbatch 'my run' --plan quick --programs 2"
    ))
}

#[test]
fn tasks_run_shards_queue_one_merge_and_resume_with_their_seed() {
    let sandbox = Sandbox::with("campaign.sbatch", SCRIPT);
    sandbox.write("sbatch", "#!/bin/sh\necho \"$BIRDSTRIKE_MERGES $*\" >>queued\n");
    for task in 0..2 {
        let output =
            run_task(&sandbox, &format!("SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID={task}"));
        output.exits(0).complains(&format!("seed 7, shard {task}/2"));
    }
    let queued = sandbox.read("queued");
    assert!(queued.starts_with("1 ") && queued.lines().count() == 1, "{queued}");
    assert!(queued.ends_with("--dependency=afterany:7 campaign.sbatch my run\n"), "{queued}");

    let again = run_task(&sandbox, "SLURM_ARRAY_JOB_ID=8 SLURM_ARRAY_TASK_ID=1").exits(0);
    again.complains("seed 7, shard 1/2").complains("resuming after 2 programs");
    let merge = run_task(&sandbox, "BIRDSTRIKE_MERGES=1").exits(0);
    merge.prints("6 programs").prints("my run/merged/report.html");
}
