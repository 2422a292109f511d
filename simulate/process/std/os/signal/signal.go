// Package signal delivers no signal to a rank, so that an interrupt still stops the simulation.
package signal

import (
	"context"
	"os"

	rankcontext "github.com/goskel/skel/simulate/process/std/context"
)

func Notify(chan<- os.Signal, ...os.Signal) {}
func Ignore(...os.Signal)                   {}

func NotifyContext(parent context.Context, _ ...os.Signal) (context.Context, context.CancelFunc) {
	return rankcontext.WithCancel(parent)
}
