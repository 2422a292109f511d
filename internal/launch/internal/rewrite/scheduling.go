package rewrite

// schedulingStandInsOf is the part of the table of stand-ins that makes goroutines,
// the clock and the order of maps follow the simulator.
func schedulingStandInsOf(path string) standIns {
	switch path {
	case "context":
		return standIns{names: `AfterFunc WithCancel WithCancelCause WithDeadline WithDeadlineCause WithTimeout WithTimeoutCause`}
	case "encoding/json":
		return standIns{names: "Unmarshal", methods: "Decoder.Decode"}
	case "maps":
		return standIns{names: "All Clone Collect Copy DeleteFunc EqualFunc Insert Keys Values"}
	case "reflect":
		return standIns{
			names: "MapIter",
			methods: `Value.Clear Value.Close Value.MapKeys Value.MapRange Value.Recv Value.Send Value.Seq Value.Seq2
				Value.SetIterKey Value.SetIterValue Value.SetMapIndex Value.TryRecv Value.TrySend`,
			sited:       "Value.Close Value.Recv Value.Send Value.Seq Value.TryRecv Value.TrySend",
			unsupported: "Select",
		}
	case "runtime":
		return standIns{
			names: "AddCleanup GC GOMAXPROCS Gosched LockOSThread NumCPU NumGoroutine SetFinalizer UnlockOSThread",
			sited: "Goexit Gosched",
		}
	case "sync":
		return standIns{
			names: "Cond Map Mutex NewCond Once OnceFunc OnceValue OnceValues Pool RWMutex WaitGroup",
			sited: `Cond.Wait Mutex.Lock Mutex.Unlock Once.Do RWMutex.Lock RWMutex.RLock RWMutex.RUnlock RWMutex.Unlock
				WaitGroup.Go WaitGroup.Wait`,
		}
	case "sync/atomic":
		return standIns{names: `Bool Int32 Int64 Pointer Uint32 Uint64 Uintptr Value
			AddInt32 AddInt64 AddUint32 AddUint64 AddUintptr
			AndInt32 AndInt64 AndUint32 AndUint64 AndUintptr OrInt32 OrInt64 OrUint32 OrUint64 OrUintptr
			CompareAndSwapInt32 CompareAndSwapInt64 CompareAndSwapPointer CompareAndSwapUint32 CompareAndSwapUint64 CompareAndSwapUintptr
			LoadInt32 LoadInt64 LoadPointer LoadUint32 LoadUint64 LoadUintptr
			StoreInt32 StoreInt64 StorePointer StoreUint32 StoreUint64 StoreUintptr
			SwapInt32 SwapInt64 SwapPointer SwapUint32 SwapUint64 SwapUintptr`}
	case "time":
		return standIns{names: "After AfterFunc NewTicker NewTimer Now Since Sleep Tick Ticker Timer Until", sited: "After AfterFunc NewTimer Sleep"}
	}
	return sharedStateStandInsOf(path)
}
