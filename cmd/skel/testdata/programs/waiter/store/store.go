// Package store writes files from C.
package store

// #include <stdio.h>
// #include <stdlib.h>
// static int put(const char *name) { FILE *f = fopen(name, "w"); return f && fputs("new", f) >= 0 && !fclose(f); }
import "C"

// Put writes a file itself, and another through a shell. It returns 1 if both went well.
func Put(name string) int {
	if C.system(C.CString("printf new >"+name+"-by-shell")) != 0 {
		return 0
	}
	return int(C.put(C.CString(name)))
}

// PutWhenDone lets others work before it writes.
func PutWhenDone(name string, start chan<- bool, done <-chan bool) {
	start <- true
	<-done
	Put(name)
}
