// Package libmpi calls the system's MPI library, from any goroutine. It is the only
// package that uses cgo, and is empty without the build tag skelmpi.
//
// One thread of its own starts and stops the library. If that grants MPI_THREAD_MULTIPLE,
// every other call is made by its caller. Otherwise that thread makes them all, and since a
// call that blocked there would hold up the rank's other goroutines, each is replaced by its
// nonblocking form and a poll.
package libmpi
