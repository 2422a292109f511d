// Package channel performs channel operations by parking tasks, never the thread.
//
// Channels keep their types, and their buffers and closed flags stay in the
// real channel, which is only ever touched without blocking. So len, cap and
// the panics for misuse are Go's own. What a real channel cannot hold is a
// parked task: those are in a table of the rank's, which has an entry for a
// channel only while something waits on it.
package channel
