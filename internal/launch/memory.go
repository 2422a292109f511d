package launch

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/goskel/skel/simulate/machine"
)

// A need is the bytes that the simulator itself holds for each rank, from the peak
// resident memory of large runs. A program's own data comes on top.
type need struct {
	least int64 // below every run measured
	usual int64 // when all ranks wait for a message at once
}

func needOf(model string, traced bool) need {
	n := need{least: 6000, usual: 8100}
	if model == machine.LogGP {
		// A rank has a stack only from its start to its end, and without contention
		// most may have ended before the last starts.
		n = need{least: 900, usual: 7200}
	}
	if traced {
		n.least, n.usual = n.least+300, n.usual+500
	}
	return n
}

// MemoryNeed returns the least and the usual bytes of a run without a trace, before the program's own data.
func MemoryNeed(ranks int, model string) (least, usual int64) {
	const process = 16 << 20
	each := needOf(model, false)
	return int64(ranks) * each.least, process + int64(ranks)*each.usual
}

// HostMemory returns the most bytes that a process here may use, or 0 if that is not known.
func HostMemory() int64 { return hostMemory().bytes }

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
	each := needOf(model, traced)
	estimate := func(how string, bytes int64) string {
		return fmt.Sprintf("%d ranks need %s %.3g GB of memory (%.1f kB each, before the program's own data), and %s %.3g GB",
			ranks, how, float64(int64(ranks)*bytes)/1e9, float64(bytes)/1e3, m.holder, float64(m.bytes)/1e9)
	}
	advice := fmt.Sprintf("use at most about %d ranks, or a larger host", m.bytes/each.usual)
	switch {
	case m.bytes == 0:
	case int64(ranks)*each.least > m.bytes:
		return fmt.Errorf("%s; %s", estimate("at least", each.least), advice)
	case int64(ranks)*each.usual > m.bytes:
		warn(fmt.Sprintf("if all wait at once, as in a collective, %s; should the run be killed, %s", estimate("about", each.usual), advice))
	}
	return nil
}
