package atomic

import "unsafe"

func LoadInt32(p *int32) int32                     { return load(p) }
func LoadInt64(p *int64) int64                     { return load(p) }
func LoadUint32(p *uint32) uint32                  { return load(p) }
func LoadUint64(p *uint64) uint64                  { return load(p) }
func LoadUintptr(p *uintptr) uintptr               { return load(p) }
func LoadPointer(p *unsafe.Pointer) unsafe.Pointer { return load(p) }

func StoreInt32(p *int32, value int32)                     { swap(p, value) }
func StoreInt64(p *int64, value int64)                     { swap(p, value) }
func StoreUint32(p *uint32, value uint32)                  { swap(p, value) }
func StoreUint64(p *uint64, value uint64)                  { swap(p, value) }
func StoreUintptr(p *uintptr, value uintptr)               { swap(p, value) }
func StorePointer(p *unsafe.Pointer, value unsafe.Pointer) { swap(p, value) }

func SwapInt32(p *int32, value int32) int32                              { return swap(p, value) }
func SwapInt64(p *int64, value int64) int64                              { return swap(p, value) }
func SwapUint32(p *uint32, value uint32) uint32                          { return swap(p, value) }
func SwapUint64(p *uint64, value uint64) uint64                          { return swap(p, value) }
func SwapUintptr(p *uintptr, value uintptr) uintptr                      { return swap(p, value) }
func SwapPointer(p *unsafe.Pointer, value unsafe.Pointer) unsafe.Pointer { return swap(p, value) }

func CompareAndSwapInt32(p *int32, old, value int32) bool       { return compareAndSwap(p, old, value) }
func CompareAndSwapInt64(p *int64, old, value int64) bool       { return compareAndSwap(p, old, value) }
func CompareAndSwapUint32(p *uint32, old, value uint32) bool    { return compareAndSwap(p, old, value) }
func CompareAndSwapUint64(p *uint64, old, value uint64) bool    { return compareAndSwap(p, old, value) }
func CompareAndSwapUintptr(p *uintptr, old, value uintptr) bool { return compareAndSwap(p, old, value) }
func CompareAndSwapPointer(p *unsafe.Pointer, old, value unsafe.Pointer) bool {
	return compareAndSwap(p, old, value)
}

func AddInt32(p *int32, delta int32) int32         { return add(p, delta) }
func AddInt64(p *int64, delta int64) int64         { return add(p, delta) }
func AddUint32(p *uint32, delta uint32) uint32     { return add(p, delta) }
func AddUint64(p *uint64, delta uint64) uint64     { return add(p, delta) }
func AddUintptr(p *uintptr, delta uintptr) uintptr { return add(p, delta) }

func AndInt32(p *int32, mask int32) int32         { return and(p, mask) }
func AndInt64(p *int64, mask int64) int64         { return and(p, mask) }
func AndUint32(p *uint32, mask uint32) uint32     { return and(p, mask) }
func AndUint64(p *uint64, mask uint64) uint64     { return and(p, mask) }
func AndUintptr(p *uintptr, mask uintptr) uintptr { return and(p, mask) }

func OrInt32(p *int32, mask int32) int32         { return or(p, mask) }
func OrInt64(p *int64, mask int64) int64         { return or(p, mask) }
func OrUint32(p *uint32, mask uint32) uint32     { return or(p, mask) }
func OrUint64(p *uint64, mask uint64) uint64     { return or(p, mask) }
func OrUintptr(p *uintptr, mask uintptr) uintptr { return or(p, mask) }
