#!/bin/bash
# One job for a whole sweep. Edit the options, then:
#   sbatch run.sbatch SWEEP.toml RESULTS.h5
# At the time limit the finished tasks are saved, and the same command resumes.
#SBATCH --job-name=driversweep
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --mem-per-cpu=1G
#SBATCH --requeue
#SBATCH --open-mode=append

# Load the modules or the environment that driversweep was built with here.

srun --kill-on-bad-exit --mpi="${SLURM_MPI_TYPE:-pmix}" \
  "${DRIVERSWEEP:-driversweep}" run "${1:?the sweep file}" --output "${2:?the results file}"
