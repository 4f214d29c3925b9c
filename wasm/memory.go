//go:build js

package main

import "runtime"

// The collector shares the only thread, and a conversion keeps most of what it allocates until it ends, so
// collecting early costs up to a quarter of the time and saves next to nothing. The ballast counts as live heap, which
// puts off the first collection until about as much has been allocated. It is never touched, so it takes
// addresses but no memory.
var ballast []byte

const (
	ballastBytes = 128 << 20
	// So that a long batch of small models does not fill all the room that the ballast makes.
	mostGarbageBytes = 16 << 20
)

func putOffCollection() {
	ballast = make([]byte, ballastBytes)
	// The allocation has started a cycle, which would otherwise run on into the first model.
	runtime.GC()
}

// collectBetweenModels is cheap, because hardly anything is live then.
func collectBetweenModels() {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > uint64(len(ballast))+mostGarbageBytes {
		runtime.GC()
	}
}
