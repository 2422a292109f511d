package payload

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

func combined[T any](op Op, total, part []T) []T {
	op.Combine(TypeOf[T](), Of(total).Content(), Of(part).Content())
	return total
}

func checkIntegers[T integer | int | uint | uintptr](t *testing.T) {
	for op, want := range map[Op][]T{
		Sum: {9, 5, 0}, Prod: {18, 0, 0}, Min: {3, 0, 0}, Max: {6, 5, 0},
		LogicalAnd: {1, 0, 0}, LogicalOr: {1, 1, 0}, LogicalXor: {0, 1, 0},
		BitAnd: {2, 0, 0}, BitOr: {7, 5, 0}, BitXor: {5, 5, 0},
	} {
		assert.Equal(t, want, combined(op, []T{6, 0, 0}, []T{3, 5, 0}), "%v on %T", op, want)
	}
	assert.Equal(t, []T{min(^T(0), 1)}, combined(Min, []T{^T(0)}, []T{1}), "signedness of %T", T(0))
	assert.EqualValues(t, reflect.TypeFor[T]().Size(), TypeOf[T]().Size())
}

func TestCombine(t *testing.T) {
	for _, check := range []func(*testing.T){
		checkIntegers[int], checkIntegers[int8], checkIntegers[int16], checkIntegers[int32], checkIntegers[int64], checkIntegers[uintptr],
		checkIntegers[uint], checkIntegers[uint8], checkIntegers[uint16], checkIntegers[uint32], checkIntegers[uint64],
	} {
		check(t)
	}
	assert.Equal(t, []float32{-1, 2}, combined(Min, []float32{-1, 3}, []float32{0.5, 2}))
	assert.Equal(t, []float64{-0.5, 6}, combined(Prod, []float64{-1, 3}, []float64{0.5, 2}))
	assert.Equal(t, []complex64{1 + 3i}, combined(Sum, []complex64{1 + 1i}, []complex64{2i}))
	assert.Equal(t, []complex128{-2 + 2i}, combined(Prod, []complex128{1 + 1i}, []complex128{2i}))
	assert.Equal(t, []bool{false, true}, combined(LogicalXor, []bool{true, true}, []bool{true, false}))
}

func TestAppliesTo(t *testing.T) {
	defined := func(element Type) (ops []Op) {
		for op := range Op(12) {
			if op.AppliesTo(element) {
				ops = append(ops, op)
			}
		}
		return ops
	}
	assert.Equal(t, []Op{LogicalAnd, LogicalOr, LogicalXor}, defined(TypeOf[bool]()))
	assert.Equal(t, []Op{Sum, Prod}, defined(TypeOf[complex64]()))
	assert.Equal(t, []Op{Sum, Prod, Min, Max}, defined(TypeOf[float64]()))
	assert.Len(t, defined(TypeOf[int16]()), 10)
}

func TestOnlyRealMemoryHasContent(t *testing.T) {
	real := []int32{1, 2, 3, 4}
	assert.Equal(t, []int32{2, 3}, As[int32](Of(real).Slice(4, 8).Clone(nil)))
	assert.True(t, Overlap(Of(real[:2]), Of(real[1:])))
	assert.False(t, Overlap(Of(real[:2]), Of(real[2:])))
	assert.False(t, Same(Of(real[:2]), Of(real[2:])))

	huge := Scratch[int32](1<<30, 1<<31)[1000:]
	assert.Nil(t, Of(huge).Content())
	assert.Len(t, As[int32](Of(huge).Clone(nil)), len(huge))
	assert.False(t, Overlap(Of(huge), Of(huge)))
}

func TestScratchDoesNotAllocate(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() { Scratch[float64](1000, 1000) }))
}
