#!/usr/bin/env bash
# Runs one shard of a campaign in each task of a job array, then merges them and writes the report.
#
# Usage: sbatch [--array=0-31 --cpus-per-task=8 ...] campaign.sbatch DIR [FLAGS OF birdstrike fuzz]
#
# The shards are DIR/shard-I, and the result is DIR/merged. To submit it again resumes the campaign.
# BIRDSTRIKE names the binary, SEED the seed, and SHARDS their number if the array has only some.
#SBATCH --job-name=birdstrike
#SBATCH --array=0-3
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=1G
#SBATCH --time=8:00:00
#SBATCH --output=birdstrike-%A-%a.log
#SBATCH --signal=B:INT@60
set -euo pipefail
birdstrike=${BIRDSTRIKE:-birdstrike}
folder=${1:?name a folder that all nodes share}
shift

if [ -n "${BIRDSTRIKE_MERGES:-}" ]; then
  "$birdstrike" merge "$folder/merged" "$folder"/shard-*
  exec "$birdstrike" report "$folder/merged"
fi

task=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}
if [ "$task" = "$SLURM_ARRAY_TASK_MIN" ]; then
  # Slurm runs a copy of the script, which it can be given again.
  BIRDSTRIKE_MERGES=1 sbatch --job-name=birdstrike-merge --array=0 --cpus-per-task=1 --time=30 \
    --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+--account="$SLURM_JOB_ACCOUNT"} \
    --dependency="afterany:$SLURM_ARRAY_JOB_ID" "$0" "$folder" ||
    echo "no merge was queued; run: birdstrike merge DIR/merged DIR/shard-*" >&2
fi

# A shard that has run before knows its seed.
[ -e "$folder/shard-$task/campaign.json" ] || SEED=${SEED:-$SLURM_ARRAY_JOB_ID}
# In place of the shell, it gets the signal that Slurm sends a minute before the time limit.
exec "$birdstrike" fuzz --out "$folder/shard-$task" ${SEED:+--seed "$SEED"} \
  --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --jobs "$SLURM_CPUS_PER_TASK" "$@"
