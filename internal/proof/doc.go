// Package proof checks the promise on many programs at once. It is test support, and no part
// of the skel command.
//
// Each program is loaded and extracted on its own, exactly as skel extract would. Linking costs
// far more than that, so the originals of a batch then become packages of one executable, and
// the skeletons packages of another. The first argument chooses the program, and the package
// initialisers of the others do not run (merge.go, guard.go). No edit moves a line, so the
// traces are compared with their sites.
//
// A batch that does not build is halved until the culprit is alone. A lone program, like one
// with a go.mod of its own, is built unchanged.
//
// Package scenario stores programs as files, package generate makes random ones, and command
// soak checks those by the thousand.
package proof
