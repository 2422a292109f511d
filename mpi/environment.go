package mpi

// Init starts MPI. Each rank calls it once, before it communicates or asks for its rank.
func Init() { backendInit() }

// Finalize ends MPI. The rank must not communicate afterwards.
func Finalize() { backendFinalize() }

// Initialized reports whether Init has been called, even if Finalize has too.
func Initialized() bool { return backendInitialized() }

// Wtime returns the seconds since the run began.
func Wtime() float64 { return backendWtime() }
