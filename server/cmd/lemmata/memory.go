package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// roomyMemory is how much the program may take to spare the garbage collector.
const roomyMemory = 430 << 20

// paceCollector has garbage collected seldom while the heap is small, since
// most of what loading and exploring allocate stays. The user's own settings win.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		followLiveHeap(struct{}{})
	}
}

// followLiveHeap moves the limit after each collection. A fixed one would
// leave the collector running without pause once the live heap is near it.
func followLiveHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(roomyMemory, 2*int64(live[0].Value.Uint64())-roomyMemory/2))
	runtime.AddCleanup(new(*int), followLiveHeap, struct{}{})
}
