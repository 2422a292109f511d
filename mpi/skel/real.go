package skel

// Real marks a call whose changes to files are real, as in skel.Real(os.Create)(name). A
// skeleton's other changes stay private to its run. The mark covers all that the call does on
// its goroutine, and later writes to a file that it opens.
func Real[F any](function F) F { return function }

// RealOpens is like [Real], but makes real only the files that the call opens for writing.
func RealOpens[F any](function F) F { return function }
