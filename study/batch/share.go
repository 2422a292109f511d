package batch

import (
	"errors"
	"os"
	"strconv"
)

// A Share is one of the equal parts into which a launcher's processes divide some work.
type Share struct{ Index, Count int }

// LauncherShare returns this process's, from the environment. Without a launcher it is the whole.
func LauncherShare() (Share, error) {
	share := Share{0, 1}
	// A batch script has SLURM_PROCID and SLURM_NTASKS too, but only srun's processes have a step.
	for _, names := range [][2]string{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"PMI_RANK", "PMI_SIZE"}, {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}} {
		if index, count := number(names[0]), number(names[1]); index >= 0 && index < count {
			share = Share{index, count}
			break
		}
	}
	tasks := number("SLURM_ARRAY_TASK_COUNT")
	if tasks < 1 {
		return share, nil
	}
	first, last, step := number("SLURM_ARRAY_TASK_MIN"), number("SLURM_ARRAY_TASK_MAX"), max(number("SLURM_ARRAY_TASK_STEP"), 1)
	task := (number("SLURM_ARRAY_TASK_ID") - first) / step
	if (last-first)/step+1 != tasks || task < 0 || task >= tasks {
		return share, errors.New("the tasks of this job array are not evenly numbered, so they cannot divide the points; use a range, as in sbatch --array=0-9")
	}
	return Share{task*share.Count + share.Index, tasks * share.Count}, nil
}

// number returns -1 for a variable that holds none.
func number(variable string) int {
	if n, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return n
	}
	return -1
}

// processesOnHost counts those of a launcher that share this host's memory. Slurm gives each task its own.
func processesOnHost() int {
	return max(number("OMPI_COMM_WORLD_LOCAL_SIZE"), number("MPI_LOCALNRANKS"), 1)
}
