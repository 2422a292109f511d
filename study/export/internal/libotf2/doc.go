// Package libotf2 writes an OTF2 archive of MPI ranks through version 3 of the C library. It is
// empty without the build tag otf2.
package libotf2
