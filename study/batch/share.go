package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// A Share is one of the equal parts into which a launcher's processes divide some work.
type Share struct {
	Index, Count int
	// Launch is the same for the processes that were started together. It is "" if the launcher does not tell.
	Launch string
}

// LauncherShare returns this process's, from the environment. Without a launcher it is the whole.
// dir is the folder of results.
func LauncherShare(dir string) (Share, error) {
	share := Share{Count: 1}
	// A batch script has SLURM_PROCID and SLURM_NTASKS too, but only srun's processes have a step.
	for _, names := range [][]string{
		{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"},
		{"PMI_RANK", "PMI_SIZE"},
		{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID"},
	} {
		if index, count := number(names[0]), number(names[1]); index >= 0 && index < count {
			share = Share{Index: index, Count: count}
			for _, name := range names[2:] {
				if value := os.Getenv(name); value != "" {
					share.Launch += value + " "
				}
			}
			break
		}
	}
	tasks := number("SLURM_ARRAY_TASK_COUNT")
	if tasks <= 1 {
		return share, nil
	}
	task, err := arrayPosition(dir, tasks)
	if err != nil {
		return share, err
	} else if task < 0 {
		return share, nil
	}
	return Share{task*share.Count + share.Index, tasks * share.Count, os.Getenv("SLURM_ARRAY_JOB_ID")}, nil
}

// arrayPosition gives each task of a job array another number below their count, or -1 to one that must do all the work.
//
// Slurm tells a task its own id, the lowest and the highest, but not the list. Nor does the step
// settle it: 0-2:2,3,6 has the same ends, count and step as 0-6:2. So unless the ids leave no
// choice, each task takes the first number that is free, by a link in the folder of results.
func arrayPosition(dir string, tasks int) (int, error) {
	id, first, last := number("SLURM_ARRAY_TASK_ID"), number("SLURM_ARRAY_TASK_MIN"), number("SLURM_ARRAY_TASK_MAX")
	switch {
	case id < 0:
		return 0, errors.New("SLURM_ARRAY_TASK_COUNT is set, but SLURM_ARRAY_TASK_ID holds no number; to run every point here, give --whole")
	case first >= 0 && first <= id && id <= last && last-first+1 == tasks:
		return id - first, nil
	}
	if _, err := openStore(dir); err != nil {
		return 0, err
	}
	claims := filepath.Join(dir, "arrays", hashOf(fmt.Sprint(os.Getenv("SLURM_ARRAY_JOB_ID"), " ", first, last, tasks))[:16])
	err := os.MkdirAll(claims, 0o777)
	for position := 0; position < tasks && (err == nil || errors.Is(err, fs.ErrExist)); position++ {
		claim := filepath.Join(claims, strconv.Itoa(position))
		// A task that is requeued, or has several processes, finds its own link again.
		if err = os.Symlink(strconv.Itoa(id), claim); err == nil {
			return position, nil
		} else if owner, _ := os.Readlink(claim); owner == strconv.Itoa(id) {
			return position, nil
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return -1, nil
	}
	return 0, fmt.Errorf("cannot take a share of the job array's points: %w", err)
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

// describesProcess matches the variables by which launchers and shells tell a process of itself.
// They differ at each start, so a run that lists its environment does not find them there.
var describesProcess = regexp.MustCompile(`^((OMPI|ORTE|OPAL|PRTE|PMIX|PMI|HYDRA|HYDI|MPIR_CVAR|SLURM|SLURMD|SRUN|SBATCH)_.*|` +
	`MPI_LOCAL(NRANKS|RANKID)|(HFI|IPATH)_NO_BACKTRACE|ZES_ENABLE_SYSMAN|GFORTRAN_UNBUFFERED_PRECONNECTED|_|SHLVL|OLDPWD)$`).MatchString
