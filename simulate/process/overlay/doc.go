// Package overlay is a view of the host's files in which changes stay private.
//
// The view is a tree of nodes in memory, each backed by a file of the host. A
// node exists only for a path that has been changed, or that leads to one;
// everything else is looked up in the host directory behind its parent. A file
// is copied into the private folder when it is first opened for writing, a
// removal hides a name, and a rename moves a node, even a whole directory's,
// without copying. Symbolic links are resolved here and never by the host, so
// none leads to a write outside.
package overlay
