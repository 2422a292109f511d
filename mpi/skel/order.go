package skel

// After returns value. In the initialiser of a package-level variable it makes Go set the
// variable at earlier first, as a reference in the removed code once did.
func After[T, E any](earlier *E, value T) T { return value }
