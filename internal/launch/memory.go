package launch

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/goskel/skel/simulate/machine"
)

// Lower bounds on the bytes that the simulator itself holds for each rank, from the
// peak resident memory of large runs. A program's own data comes on top.
const (
	// A rank has a stack only from its start to its end, and without contention
	// most may have ended before the last starts.
	idleRankBytes = 900
	// All are alive at once in a collective, or when their messages share links.
	liveRankBytes = 6000
	traceBytes    = 300
)

// A memory is the most that a process on this host may use.
type memory struct {
	bytes  int64 // 0 if not known
	holder string
}

func hostMemory() memory {
	physical, _ := memlimit.FromSystem()
	if limit, err := memlimit.FromCgroup(); err == nil && limit < physical {
		return memory{int64(limit), "this process's control group allows"}
	}
	return memory{int64(physical), "this host has"}
}

// CheckMemory refuses a number of ranks that cannot fit in the host's memory under
// a network model. warn is told if whether they fit depends on the program.
func CheckMemory(ranks int, model string, traced bool, warn func(message string)) error {
	return hostMemory().check(ranks, model, traced, warn)
}

func (m memory) check(ranks int, model string, traced bool, warn func(message string)) error {
	least, usual := int64(liveRankBytes), int64(liveRankBytes)
	if model == machine.LogGP {
		least = idleRankBytes
	}
	if traced {
		least, usual = least+traceBytes, usual+traceBytes
	}
	estimate := func(each int64) string {
		return fmt.Sprintf("%d ranks need at least %.3g GB of memory (%.1f kB each, before the program's own data), and %s %.3g GB",
			ranks, float64(int64(ranks)*each)/1e9, float64(each)/1e3, m.holder, float64(m.bytes)/1e9)
	}
	switch {
	case m.bytes == 0:
	case int64(ranks)*least > m.bytes:
		return fmt.Errorf("%s; use at most %d ranks, or a larger host", estimate(least), m.bytes/least)
	case int64(ranks)*usual > m.bytes:
		warn("if all wait at once, as in a collective, " + estimate(usual))
	}
	return nil
}
