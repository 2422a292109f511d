package process

import (
	"fmt"
	"syscall"
)

// FirstPid is the process id of rank 0. No kernel gives out one so high: Linux stops at 2^22.
// So whatever a rank does with its id, also in C or in another program, reaches no other process.
const FirstPid = 5_000_000

// kill stands for kill(2) on a rank or its process group. The host's group would hold skel and the user's pipeline.
func (r *run) kill(pid, signal int) (done bool, err error) {
	rank := max(pid, -pid) - FirstPid
	switch {
	case pid == 0:
		rank = Current().ID()
	case rank < 0:
		return false, nil
	case rank >= r.Config.Ranks:
		return true, syscall.ESRCH
	}
	if signal != 0 { // 0 only asks whether the process exists.
		Refuse(fmt.Sprintf("sending signal %d (%v) to rank %d", signal, syscall.Signal(signal), rank))
	}
	return true, nil
}
