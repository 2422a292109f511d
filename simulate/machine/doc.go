// Package machine describes the computer that a run is simulated on.
//
// A Machine starts as a preset and is changed key by key with Set, which reads
// values as people write them ("25 GB/s", "1.5µs", "64KiB"). Set judges a value
// alone, so that keys can be set in any order. Validate judges them together, and
// Fits against a rank count: whatever Fits accepts can be simulated.
//
// A Machine is plain data that survives JSON. The models that give it meaning
// are in the engine and in packages topology and network, and its files are read
// outside the runtime, by study/machinefile.
package machine
