//go:build !skelmpi

package mpi

import "github.com/goskel/skel/simulate"

// This file is all that ties the package to the simulator. Under the build tag
// skelmpi, backend_skelmpi.go replaces it with types that have the same methods.

type (
	backendComm    = simulate.Comm
	backendRequest = simulate.Request
	backendMessage = simulate.Claim
)

func backendInit()               { simulate.Init() }
func backendFinalize()           { simulate.Finalize() }
func backendInitialized() bool   { return simulate.Initialized() }
func backendWorld() *backendComm { return simulate.World() }
func backendWtime() float64      { return simulate.Wtime() }

func backendWaitall(requests []*Request, statuses []Status) {
	simulate.Waitall(backendRequests(requests), func(i int, s simulate.Status) { statuses[i] = Status(s) })
}

func backendWaitany(requests []*Request) (int, Status) {
	index, status := simulate.Waitany(backendRequests(requests))
	return index, Status(status)
}

// The constants of the API have the simulator's values. An index out of range here says that one differs.
var _ = [1]struct{}{}[(AnySource^simulate.AnySource)|(AnyTag^simulate.AnyTag)|(ProcNull^simulate.ProcNull)|
	(Undefined^simulate.Undefined)|(MaxTag^simulate.MaxTag)]
