// Package machine describes the computer that a run is simulated on.
//
// A Machine starts as a preset and is changed key by key with Set, which reads
// values as people write them ("25 GB/s", "1.5µs", "64KiB"). It is plain data
// that survives JSON; the models that give it meaning are in the engine and in
// package network.
package machine
