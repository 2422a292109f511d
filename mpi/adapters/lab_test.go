package adapters_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	lab "github.com/goskel/skel/mpi/adapters/lab"
)

func TestLabTypedMethods(t *testing.T) {
	for name, e := range map[string]element{
		"F64": elementOf[float64](), "F32": elementOf[float32](), "Int": elementOf[int](), "I64": elementOf[int64](),
		"U64": elementOf[uint64](), "I32": elementOf[int32](), "U32": elementOf[uint32](), "I16": elementOf[int16](),
		"U16": elementOf[uint16](), "I8": elementOf[int8](), "U8": elementOf[uint8](), "C128": elementOf[complex128](),
		"C64": elementOf[complex64](),
	} {
		t.Run(name, func(t *testing.T) {
			calls := run(t, 2, func() {
				lab.Init()
				defer lab.Finalize()
				world, _ := lab.NewComm(nil)
				rank := world.Rank()
				// expect calls a method, and checks what it leaves in buffer.
				expect := func(want, buffer any, method string, args ...any) {
					assert.Nil(t, invoke(world, method+name, args...), method)
					assert.Equal(t, want, buffer, method)
				}
				onRoot := func(values ...int) any { return e.slice(values[:rank*len(values)]...) }

				buffer := e.slice(1-rank, 1-rank)
				expect(e.slice(1, 1), buffer, []string{"Send", "Recv"}[rank], 1-rank, 4, buffer)
				buffer = e.slice(rank)
				expect(e.slice(1), buffer, "Bcast", 1, buffer)
				buffer = onRoot(0, 0)
				expect(onRoot(1, 4), buffer, "Reduce", 1, lab.OpSum, buffer, e.slice(rank, 2))
				buffer = e.slice(0)
				expect(e.slice(6), buffer, "AllReduce", lab.OpProd, buffer, e.slice(rank+2, 9))
				buffer = onRoot(0, 0, 7)
				expect(onRoot(3, 4, 7), buffer, "Gather", 1, buffer, e.slice(rank+3))
				buffer = e.slice(0, 0, 7)
				expect(e.slice(3, 4, 7), buffer, "AllGather", buffer, e.slice(rank+3))
				buffer = e.slice(0)
				expect(e.slice(rank+5), buffer, "Scatter", 1, buffer, onRoot(5, 6, 7))
			})
			assert.Equal(t, []string{
				call("send", 1, 4, e.bytes(2)), call("bcast", 1, none, e.bytes(1)), call("reduce", 1, none, e.bytes(2)),
				call("allreduce", none, none, e.bytes(1)), call("gather", 1, none, e.bytes(1)),
				call("allgather", none, none, e.bytes(1)), call("scatter", 1, none, e.bytes(1)),
			}, calls[0])
		})
	}
}

func TestLabReductionsInPlace(t *testing.T) {
	run(t, 2, func() {
		assert.Equal(t, []int{0, 1}, []int{lab.WorldRank(), lab.WorldSize()}, "before Init")
		assert.NoError(t, lab.InitThreadSafe())
		defer lab.Finalize()
		world, err := lab.NewComm(nil)
		assert.NoError(t, err)
		for op, want := range [][2]int{
			lab.OpSum: {18, 1}, lab.OpMax: {12, 1}, lab.OpMin: {6, 0}, lab.OpProd: {72, 0},
			lab.OpLAND: {1, 0}, lab.OpLOR: {1, 1}, lab.OpBAND: {4, 0}, lab.OpBOR: {14, 1},
		} {
			values := []int{6 << world.Rank(), world.Rank()}
			assert.NoError(t, world.AllReduceInt(lab.Op(op), values, nil))
			assert.Equal(t, want[:], values, op)
		}
	})
}

func TestLabComparesI8AsUnsigned(t *testing.T) {
	run(t, 3, func() {
		lab.Init()
		defer lab.Finalize()
		world, _ := lab.NewComm(nil)
		own := [][]int8{{-1, -128}, {1, 127}, {5, 0}}[world.Rank()]
		for op, want := range [][]int8{lab.OpSum: {5, -1}, lab.OpMax: {-1, -128}, lab.OpMin: {1, 0}} {
			everywhere, onRoot := make([]int8, 2), make([]int8, 2)
			assert.NoError(t, world.AllReduceI8(lab.Op(op), everywhere, own))
			assert.NoError(t, world.ReduceI8(0, lab.Op(op), onRoot, own))
			if assert.Equal(t, want, everywhere); world.Rank() == 0 {
				assert.Equal(t, want, onRoot)
			}
		}
		wider := []int16{int16(own[0])}
		assert.NoError(t, world.AllReduceI16(lab.OpMax, wider, nil))
		assert.Equal(t, []int16{5}, wider)
	})
}

func Example_labPrinting() {
	start(2, "", func() {
		lab.Init()
		defer lab.Finalize()
		world, _ := lab.NewComm(nil)
		lab.Printf("%d ranks\n", lab.WorldSize())
		lab.Println("only", "once")
		world.Barrier()
		if world.Rank() == 1 {
			lab.AllPrintf("%d%%\n", 50)
			lab.AllPrintln("a", "b")
		}
	})
	// Output:
	// 2 ranks
	// only once
	// P1: 50%
	// P1:  a b
}
