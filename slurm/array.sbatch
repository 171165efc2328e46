#!/bin/bash
# A sweep as independent one-core jobs, of which the last to end merges the results. Edit the
# options, keeping the array's numbers 1-N, then:
#   sbatch array.sbatch SWEEP.toml RESULTS.h5
# At the time limit the finished tasks are saved, and the same command resumes.
#SBATCH --job-name=driversweep
#SBATCH --array=1-8
#SBATCH --ntasks=1
#SBATCH --time=1:00:00
#SBATCH --mem-per-cpu=1G
#SBATCH --requeue
#SBATCH --open-mode=append

# Load the modules or the environment that driversweep was built with here.

# Inherited from an enclosing allocation, these would conflict with this job's resources in srun.
unset "${!SLURM_MEM_PER_@}" "${!SLURM_CPU_BIND@}" SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK
srun --kill-on-bad-exit --mpi="${SLURM_MPI_TYPE:-pmix}" \
  "${DRIVERSWEEP:-driversweep}" run "${1:?the sweep file}" --output "${2:?the results file}" \
  --part "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
