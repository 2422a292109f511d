//go:build skelmpi

package mpi

import "github.com/goskel/skel/mpi/native"

// This file takes the place of backend.go, and ties the package to a real MPI library.

type (
	backendComm    = native.Comm
	backendRequest = native.Request
	backendMessage = native.Claim
)

func backendInit()               { native.Init() }
func backendFinalize()           { native.Finalize() }
func backendInitialized() bool   { return native.Initialized() }
func backendWorld() *backendComm { return native.World() }
func backendWtime() float64      { return native.Wtime() }

func backendWaitall(requests []*Request, statuses []Status) {
	native.Waitall(backendRequests(requests), func(i int, s native.Status) { statuses[i] = Status(s) })
}

func backendWaitany(requests []*Request) (int, Status) {
	index, status := native.Waitany(backendRequests(requests))
	return index, Status(status)
}

// The constants of the API have the back end's values. An index out of range here says that one differs.
var _ = [1]struct{}{}[(AnySource^native.AnySource)|(AnyTag^native.AnyTag)|(ProcNull^native.ProcNull)|
	(Undefined^native.Undefined)|(MaxTag^native.MaxTag)]
