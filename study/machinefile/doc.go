// Package machinefile turns what a user writes (a preset's name or a TOML file,
// --set arguments, and a placement file) into a machine.Machine, and writes a
// machine out as such a file.
//
// Package machine judges the values. This package remembers where each key was
// given, so that a fault found only once all are known still names its line.
package machinefile
