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
// # Waits
//
// A poll or a look has a fixed cost, so a long wait is millions of trips. Skipping them is
// only a short cut: unless computation is measured, it changes no time, order or count.
//
// The launcher gives each loop that may be a wait a Loop, and has the program call Change before
// anything that could alter the course of one. A task in a trip without a Change is watched. Whatever
// else happens in its rank, a message, a timer or a task that is not watched, counts as a change too.
// If a loop's variables come back to the same values with no change in between, the loop is periodic.
// Its task then dozes: it has no event, except for when a counter or the clock would end the period.
//
// Before the next change, the doze is converted into whole periods, and the task runs the last
// trips for real. They lie in the past, which no one can tell, since they change nothing. The
// event that brought the change is queued again behind them. A run is endless when only dozes are
// left, or loops whose course is periodic although their trips cannot be skipped.
//
// # Parts
//
//   - Actors: task.go, rank.go, exit.go, clock.go and poll.go, scheduled by engine.go and events.go,
//     for which prefetch.go readies the cache.
//   - Waits: loop.go, counter.go, accumulator.go and watch.go take the program's reports, cycle.go finds periods, and doze.go skips them.
//   - What they wait on: message.go, note.go, mailbox.go, request.go, meeting.go and timer.go.
//   - Resource models: node.go, host.go, and package network.
//   - MPI's calls, on untyped buffers: call.go, pointtopoint.go, comm.go and collectives.go.
//   - What a run reports: finding.go, deadlock.go, stall.go, summary.go, record.go and monitor.go.
//
// The package and its sub-packages are linked into users' programs, and import
// only the standard library.
package simulate
