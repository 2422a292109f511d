// Package profile holds what a program's cost regions were measured to take.
//
// A [Profile] is a TOML file that docs/calibration.md describes. [Profile.Measurement] turns its
// entries for a region into the curve and spread that a skeleton carries.
//
// A region is known by a fingerprint of its code and of all that it calls, and not by its line.
// An edit therefore costs a profile just the regions that it touches.
package profile
