package adapters_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	gompi "github.com/goskel/skel/mpi/adapters/gompi"
	gompi01 "github.com/goskel/skel/mpi/adapters/gompi01"
)

func TestGompiTypedMethods(t *testing.T) {
	elements := map[string]element{
		"Byte": elementOf[byte](), "Uint32": elementOf[uint32](), "Int32": elementOf[int32](), "Uint64": elementOf[uint64](),
		"Int64": elementOf[int64](), "Float32": elementOf[float32](), "Float64": elementOf[float64](),
		"Complex128": elementOf[complex128](),
	}
	for version, binding := range map[string]struct {
		start func() (world any, rank int)
		stop  func()
		sum   any
	}{
		"v0.2.0": {func() (any, int) { gompi.Start(true); return gompi.NewCommunicator(nil), gompi.WorldRank() }, gompi.Stop, gompi.OpSum},
		"v0.1.0": {func() (any, int) { gompi01.Start(); return gompi01.NewCommunicator(nil), gompi01.WorldRank() }, gompi01.Stop, gompi01.OpSum},
	} {
		for name, e := range elements {
			t.Run(version+"/collectives/"+name, func(t *testing.T) {
				calls := run(t, 2, func() {
					world, rank := binding.start()
					defer binding.stop()
					shared := e.slice(rank, rank, rank)
					invoke(world, "Bcast"+name+"s", shared, 1)
					assert.Equal(t, e.slice(1, 1, 1), shared)

					// The count is len(dest), however long orig is.
					onRoot, onAll := e.slice(0, 0), e.slice(0, 0)
					assert.Nil(t, invoke(world, "Reduce"+name+"s", onRoot, e.slice(rank, 2, 9), binding.sum, 1))
					assert.Equal(t, e.slice(rank, 4*rank), onRoot)
					assert.Nil(t, invoke(world, "Allreduce"+name+"s", onAll, e.slice(rank, 2, 9), binding.sum, 77))
					assert.Equal(t, e.slice(1, 4), onAll)
				})
				assert.Equal(t, []string{
					call("bcast", 1, none, e.bytes(3)), call("reduce", 1, none, e.bytes(2)), call("allreduce", none, none, e.bytes(2)),
				}, calls[0])
			})
			if name == "Float32" {
				continue
			}
			t.Run(version+"/messages/"+name, func(t *testing.T) {
				calls := run(t, 2, func() {
					world, rank := binding.start()
					defer binding.stop()
					if send := strings.Replace("Send"+name+"s", "Uint32", "UInt32", 1); rank == 0 {
						invoke(world, send, e.slice(1, 2), 1, 5)
						invoke(world, send, e.slice(3, 4, 5), 1, 6)
						invoke(world, "Send"+name, e.one(6), 1, 7)
						invoke(world, send, e.slice(), 1, 8)
						return
					}
					room := e.slice(0, 0, 0)
					invoke(world, "RecvPrealloc"+name+"s", room, 0, 5)
					assert.Equal(t, e.slice(1, 2, 0), room)
					assert.Equal(t, e.slice(3, 4, 5), invoke(world, "Recv"+name+"s", 0, 6))
					assert.Equal(t, e.one(6), invoke(world, "Recv"+name, 0, 7))
					assert.Empty(t, invoke(world, "Recv"+name+"s", 0, 8))
				})
				for rank, op := range []string{"send", "recv"} {
					assert.Equal(t, []string{
						call(op, 1-rank, 5, e.bytes(2)), call(op, 1-rank, 6, e.bytes(3)), call(op, 1-rank, 7, e.bytes(1)), call(op, 1-rank, 8, 0),
					}, calls[rank])
				}
			})
		}
	}
}

func TestGompiReductions(t *testing.T) {
	run(t, 2, func() {
		gompi.Start(false)
		defer gompi.Stop()
		world := gompi.NewCommunicator(nil)
		for op, want := range []int32{
			gompi.OpSum: 18, gompi.OpMin: 6, gompi.OpMax: 12, gompi.OpProd: 72, gompi.OpLand: 1,
			gompi.OpLor: 1, gompi.OpLxor: 0, gompi.OpBand: 4, gompi.OpBor: 14, gompi.OpBxor: 10,
		} {
			got := []int32{0}
			assert.NoError(t, world.AllreduceInt32s(got, []int32{6 << world.Rank()}, gompi.Op(op), 0))
			assert.Equal(t, want, got[0], gompi.Op(op))
		}
		// A refused reduction makes no call, so one rank may try it alone.
		if world.Rank() == 0 {
			assert.EqualError(t, world.ReduceFloat64s(nil, nil, gompi.OpLand, 0), "DataType Double cannot be used with Operation OpLand")
			assert.EqualError(t, world.AllreduceComplex128s(nil, nil, gompi.OpMax, 0), "DataType Complex cannot be used with Operation OpMax")
		}
	})
	assert.Equal(t, "Op(10) DataType(8)", gompi.Op(10).String()+" "+gompi.DataType(8).String())
}

func TestGompiProbes(t *testing.T) {
	run(t, 2, func() {
		assert.False(t, gompi.IsOn())
		gompi.Start(true)
		defer gompi.Stop()
		world := gompi.NewCommunicator(nil)
		if world.Rank() == 1 {
			world.SendString("twelve bytes", 0, world.MaxTag)
			world.SendString("first", 0, 3)
			world.SendString("second", 0, 3)
			return
		}
		status := world.Probe(gompi.AnySource, gompi.AnyTag)
		maxTag, err := world.GetMaxTag()
		assert.NoError(t, err)
		assert.Equal(t, []int{1, maxTag, 12, 3, -32766, 0}, []int{
			status.GetSource(), status.GetTag(), status.GetCount(gompi.Byte), status.GetCount(gompi.Int), status.GetCount(gompi.Double), status.GetError(),
		})
		waiting, status := world.Iprobe(1, gompi.AnyTag)
		assert.True(t, waiting)
		text, received := world.RecvString(1, status.GetTag())
		assert.Equal(t, "twelve bytes", text)
		assert.Equal(t, *status, received)

		reserved, message := world.Mprobe(1, 3)
		second, _ := world.MrecvBytes(1, 3)
		first := make([]byte, reserved.GetCount(gompi.Byte))
		world.MrecvPreallocBytes(first, 1, 3, message)
		assert.Equal(t, "first second", string(first)+" "+string(second))
		waiting, _ = world.Iprobe(1, gompi.AnyTag)
		assert.False(t, waiting)
	})
}

func TestGompi01Subgroup(t *testing.T) {
	calls := run(t, 3, func() {
		gompi01.Start()
		defer gompi01.Stop()
		pair := gompi01.NewCommunicator([]int{2, 0})
		switch gompi01.WorldRank() {
		case 2:
			assert.Equal(t, []int{0, 2, 3}, []int{pair.Rank(), pair.Size(), gompi01.WorldSize()})
			pair.SendString("hello", 1, 4)
		case 0:
			assert.Equal(t, 5, pair.Probe(0, 4).GetCount(gompi01.Byte))
			assert.Equal(t, "hello", pair.RecvString(0, 4))
		}
	})
	assert.Contains(t, calls[2], call("send", 0, 4, 5))
}
