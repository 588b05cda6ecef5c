#!/bin/bash
#SBATCH --job-name=dudeney
#SBATCH --array=1-@TASKS@
#SBATCH --requeue
#SBATCH --output=slurm-%A.out
#SBATCH --open-mode=append
#
#   sbatch --wait DIR/slurm.sh && dudeney merge DIR
#
# Of T tasks, task t does the parts t, t + T, t + 2T and so on. A finished part is passed over, so a task may
# be requeued, and the script submitted again. Options to sbatch override those above: --array=1-200 does
# the same parts in 200 tasks.
set -euo pipefail
parts=@PARTS@
: "${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}"

# Slurm runs a copy of the script, but remembers where the original is. An argument overrides that.
folder=${1:-$(dirname "$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p' | sed -n 1p)")}

# $DUDENEY, or else the program that split the job, or else the one on the path.
program=@PROGRAM@
[ -x "$program" ] || program=dudeney

for ((part = SLURM_ARRAY_TASK_ID; part <= parts; part += SLURM_ARRAY_TASK_MAX)); do
    "${DUDENEY:-$program}" work --part "$part" --threads "${SLURM_CPUS_PER_TASK:-1}" -- "$folder"
done
