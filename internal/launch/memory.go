package launch

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// What the simulator itself holds for each rank: its goroutine's stack, its state
// and its messages. These are the least measured, so that only a hopeless run is
// refused; a program's own data comes on top.
const (
	bytesPerRank       = 3000
	bytesPerTracedRank = bytesPerRank + 300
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

// CheckMemory refuses a number of ranks that cannot fit in the host's memory, whatever the program.
func CheckMemory(ranks int, traced bool) error { return hostMemory().check(ranks, traced) }

func (m memory) check(ranks int, traced bool) error {
	each := int64(bytesPerRank)
	if traced {
		each = bytesPerTracedRank
	}
	if need := int64(ranks) * each; m.bytes > 0 && need > m.bytes {
		return fmt.Errorf("%d ranks need at least %.3g GB of memory (%.1f kB each, before the program's own data), and %s %.3g GB; "+
			"at most %d ranks can fit", ranks, float64(need)/1e9, float64(each)/1e3, m.holder, float64(m.bytes)/1e9, m.bytes/each)
	}
	return nil
}
