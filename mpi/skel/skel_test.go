package skel_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goskel/skel/mpi/skel"
)

func TestTripArithmetic(t *testing.T) {
	assert.Equal(t, []int{5, 0, 0}, []int{skel.Span(-2, 3), skel.Span(3, 2), skel.Span(math.MaxInt, -9)})
	assert.Equal(t, []int{4, 3, -3, 0, 0, 1 << 62}, []int{skel.Div(7, 2), skel.Div(6, 2), skel.Div(-7, 2), skel.Div(7, 0), skel.Div(7, -1), skel.Div(math.MaxInt, 2)})
	assert.Equal(t, []int{0, 0, 1, 3, 4}, []int{skel.Log2(-4), skel.Log2(1), skel.Log2(2), skel.Log2(8), skel.Log2(9)})
	var none []int
	assert.Equal(t, []int{7, 0}, []int{skel.Try(func() int { return 7 }), skel.Try(func() int { return none[3] })})
}

func TestBufferIsLikeMake(t *testing.T) {
	type particle struct{ position [3]float64 }
	huge := skel.Buffer[particle](1 << 37)
	huge[len(huge)-1].position[2] = 1
	assert.Equal(t, []int{1 << 37, 1 << 37}, []int{len(huge), cap(huge)})
	assert.Equal(t, 9, cap(skel.Buffer[byte](2, 9)))
	assert.NotNil(t, skel.Buffer[int](0))
	assert.Len(t, skel.Buffer[struct{}](5), 5)
	assert.PanicsWithError(t, "runtime error: makeslice: len out of range", func() { skel.Buffer[int](-1) })
	assert.PanicsWithError(t, "runtime error: makeslice: cap out of range", func() { skel.Buffer[int](3, 2) })
	assert.Panics(t, func() { skel.Buffer[int](1 << 60) })
}

func TestElementsWithPointersGetRealMemory(t *testing.T) {
	type record struct{ names [1]string }
	first, second := skel.Buffer[record](1), skel.Grow([]record(nil), 1)
	first[0].names[0] = "kept"
	assert.Equal(t, []record{{}}, second)
}

func TestGrowHasTheShapeOfAppend(t *testing.T) {
	type row []float32
	assert.Nil(t, skel.Grow(row(nil), 0))
	real := row{1, 2}
	grown := skel.Grow(skel.Grow(real[:1], 1<<36), 2)
	grown[1] = 9
	assert.Equal(t, 1<<36+3, len(grown))
	assert.Equal(t, row{1, 2}, real)
}

func TestCloneAndCopyKeepOnlyTheShape(t *testing.T) {
	real := []int{1, 2, 3}
	skel.Clone(real)[2] = 9
	assert.Nil(t, skel.Clone([]int(nil)))
	assert.Equal(t, 2, skel.Copy(real, []int{7, 7}))
	assert.Equal(t, []int{1, 2, 3}, real)
}

func TestRemovedPrintsAQuestionMark(t *testing.T) {
	assert.Equal(t, "? ? ? ?", fmt.Sprintf("%d %8.3f %s %v", skel.Removed, skel.Removed, skel.Removed, skel.Removed))
}
