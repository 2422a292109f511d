package syscall

import (
	"syscall"

	"github.com/goskel/skel/simulate/process"
)

var umask int

func Umask(mask int) int { return process.Exchange(&umask, syscall.Umask, mask) }
