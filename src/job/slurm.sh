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
# the same parts in 200 tasks, and --array=7,31 then repeats two of those tasks.
set -euo pipefail
parts=@PARTS@
: "${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}"

# Slurm runs a copy of the script, but remembers where the original is. An argument overrides that.
folder=${1:-$(dirname "$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p' | sed -n 1p)")}

# $DUDENEY, or else the program that split the job, or else the one on the path.
program=(@COMMAND@)
[[ ${program[0]} == */* && -x ${program[0]} ]] || program=(dudeney)
[ -z "${DUDENEY:-}" ] || program=("$DUDENEY")

# An array 1-T sets T, and notes it. Any other choice of indices repeats tasks of the last such array.
last=${SLURM_ARRAY_TASK_MAX:-1}
tasks=$(cat "$folder/slurm.tasks" 2>/dev/null || true)
if ((${SLURM_ARRAY_TASK_MIN:-1} == 1 && ${SLURM_ARRAY_TASK_COUNT:-$last} == last)) && [[ $last -gt 1 || -z $tasks ]]; then
    [ "$tasks" = "$last" ] || echo "$last" >"$folder/slurm.tasks"
    tasks=$last
fi

for ((part = SLURM_ARRAY_TASK_ID; part <= parts; part += ${tasks:-@TASKS@})); do
    "${program[@]}" work --part "$part" --threads "${SLURM_CPUS_PER_TASK:-1}" -- "$folder"
done
