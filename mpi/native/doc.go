// Package native is the back end of packages mpi and mpi/skel for a real MPI library. It is
// empty without the build tag skelmpi. Programs do not import it; "skel build" rewrites them
// to, so that calls announce their sites and goroutines get numbers as in the simulator.
//
// Every call checks its arguments, since the library would read past a short slice, and
// makes the one MPI call of its name. Point-to-point messages travel as bytes. What the back
// end exchanges for itself goes through the profiling interface, where tools do not see it.
//
// A skeleton's changes to files go to an overlay, in a folder that its ranks share and that goes
// with the last of them (userfiles.go, scratch.go).
//
// With SKEL_TRACE set, each rank spools its rows to a temporary file, and Finalize streams
// them to rank 0, which writes the trace. Otherwise no call reads a clock or looks up its task.
package native
