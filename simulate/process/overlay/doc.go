// Package overlay is a view of the host's files in which changes stay private.
//
// It does not carry out most system calls. It tells on which file of the host a call is to be
// made in place of the one that the program named. Symbolic links are resolved here and never by
// the host, so none leads to a write outside.
//
// All state is in one folder, so any number of processes may share a view, also from several nodes:
//
//	files/SCOPE/PATH        what the program has made or changed at PATH, and the folders above that
//	notes/SCOPE/PATH/NOTE   what lies below PATH, where that is not the host's entry of the same name
//	heirs/SCOPE/PATH/...    the other names below which the host's PATH has been put
//	epoch                   changes when a process must forget the folders that it has looked up
//	copy-ID                 another name for the copy of a file of the host, by which its other names find it
//
// A name stands for its entry under files if it has one, and otherwise for what lies below it.
// A folder shows the entries of both. A file is copied up when it is first changed, a removal
// notes that nothing lies below a name, and a rename notes that the old name's file lies below the
// new one, so it copies nothing. Each step is one atomic call of the host's, which gives O_EXCL,
// mkdir and rename their usual meaning between processes. SCOPE keeps the nodes' own temporary
// folders apart.
//
// A change fails where the host would refuse it, as in a folder that is read-only. One that a
// skeleton keeps is made on the host: see [Level].
package overlay
