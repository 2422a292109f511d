// Package simulate runs many ranks of an MPI program in one process, on a
// simulated machine and in simulated time.
//
// # Tasks and time
//
// The unit of scheduling is the Task, a coroutine with its own clock. One runs at
// a time. Most of MPI does not depend on timing: which send a receive from a given
// rank matches is fixed by program order, and when it ends is a maximum of known
// times. So a task runs ahead, with no event and no switch, until it needs a
// message that has not been sent or, where messages share links, whose arrival
// the network has yet to report. The network runs ahead too: a message that is sent now cannot
// start to move before the least latency has passed, so it reports arrivals in batches.
//
// Where the outcome does depend on timing (a wildcard source, a poll, Waitany, or
// memory shared between a rank's tasks) the task first catches up: it queues an
// event at its own time and suspends. Events are taken, earliest first, only when
// no task is left running ahead. By then every message that could have arrived
// has been sent, and none from the future is visible. Ties break by class, rank and
// age, so a run whose computation is not measured repeats exactly.
//
// # Parts
//
//   - Actors: task.go, rank.go, exit.go, clock.go and poll.go, scheduled by engine.go and events.go,
//     for which prefetch.go readies the cache.
//   - What they wait on: message.go, note.go, mailbox.go, request.go, meeting.go and timer.go.
//   - Resource models: node.go, host.go, and package network.
//   - MPI's calls, on untyped buffers: call.go, pointtopoint.go, comm.go and collectives.go.
//   - What a run reports: finding.go, deadlock.go, stall.go, summary.go, record.go and monitor.go.
//
// The package and its sub-packages are linked into users' programs, and import
// only the standard library.
package simulate
