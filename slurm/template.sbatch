#!/bin/bash
# @OPTIONS@

# Runs a sweep, and requeues itself before the time limit for as long as it makes progress.
# `driversweep submit` fills in the options and the settings. Submitted again, the script resumes.
set -u

# @SETTINGS@
: "${program:?}" "${results:?}" "${parts:?}" "${sweep_text:?}"

# Left over where the job was submitted from a shell that srun started.
unset PMIX_RANK PMI_RANK
# Inherited from an enclosing allocation, these would conflict with this job's resources in srun.
unset "${!SLURM_MEM_PER_@}" "${!SLURM_CPU_BIND@}" SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK
# The user's filters would hide this job from squeue, and the time format would change its output.
unset "${!SQUEUE_@}" SLURM_TIME_FORMAT

job=$SLURM_JOB_ID
partition_flags=()
if ((parts > 1)); then
  # The last element's SLURM_JOB_ID names the whole array.
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  partition_flags=(--part "$SLURM_ARRAY_TASK_ID/$parts")
fi

log_message() { printf '%s job %s: %s\n' "$(date '+%F %T')" "$job" "$1"; }
get_job_field() { squeue --noheader --jobs="$job" --Format="$1" | tr -d '[:space:]'; }
count_saved_tasks() { "$program" status "$results" 2>/dev/null | awk '$1 == "done" { n = $2 } END { print n + 0 }'; }

received_warning=false
srun_pid=
# USR1 is the warning before the time limit. On TERM, which Slurm sends to the ranks as well, the
# script stays until they have saved.
trap 'received_warning=true; kill -USR1 "$srun_pid" 2>/dev/null' USR1
trap : TERM

sweep=$results.job-$job.toml
trap 'rm -f "$sweep"' EXIT
printf '%s' "$sweep_text" >"$sweep" || exit 1

saved_before=$(count_saved_tasks)
log_message "starting, with ${saved_before:=0} tasks saved"
srun --kill-on-bad-exit --mpi="${SLURM_MPI_TYPE:-pmix}" \
  "$program" run "$sweep" --output "$results" "${partition_flags[@]}" &
srun_pid=$!
# A trapped signal ends a wait early.
while kill -0 "$srun_pid" 2>/dev/null; do wait "$srun_pid"; done
wait "$srun_pid"
status=$?
if ((status < 3)); then exit "$status"; fi

# The ranks were stopped. A job that is no longer running was cancelled, and must stay so, or is
# being requeued by Slurm. One that leaves during a preemption's grace time has to requeue itself.
if [[ $(get_job_field State) != RUNNING ]]; then
  log_message "stopped by Slurm; the finished tasks are saved"
elif [[ $(get_job_field PreemptTime) == [0-9]* ]]; then
  log_message "preempted; requeueing"
  scontrol requeue "$job"
elif ! $received_warning; then
  log_message "the ranks ended with status $status; submit again to resume"
elif (($(count_saved_tasks) != saved_before)); then
  log_message "near the time limit; requeueing"
  scontrol requeue "$job"
else
  log_message "no task finished within the time limit; submit again with a longer --time"
fi
exit "$status"
