// Train fits a multilayer perceptron to a smooth function by data-parallel
// gradient descent. Rank 0 reads the flags and broadcasts the configuration
// and the first weights; gradients are summed layer by layer during
// backpropagation.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand"
	"slices"

	"cogentcore.org/lab/base/mpi"

	"examples/apps/train/nn"
)

const features = 4

type config struct {
	width, depth, batch, steps, every, bits, seed int
	rate                                          float64
}

func loadConfig(comm *mpi.Comm) (config, error) {
	var c config
	if comm.Rank() == mpi.Root {
		flag.IntVar(&c.width, "width", 32, "units in a hidden layer")
		flag.IntVar(&c.depth, "depth", 2, "hidden layers")
		flag.IntVar(&c.batch, "batch", 32, "samples per rank and step")
		flag.IntVar(&c.steps, "steps", 12, "gradient steps")
		flag.IntVar(&c.every, "every", 4, "steps between loss reports")
		flag.IntVar(&c.bits, "bits", 32, "precision, 32 or 64")
		flag.IntVar(&c.seed, "seed", 1, "random seed")
		flag.Float64Var(&c.rate, "rate", 0.05, "learning rate")
		flag.Parse()
	}
	ints := []int{c.width, c.depth, c.batch, c.steps, c.every, c.bits, c.seed}
	if err := comm.BcastInt(mpi.Root, ints); err != nil {
		return c, err
	}
	reals := []float64{c.rate}
	err := comm.BcastF64(mpi.Root, reals)
	return config{ints[0], ints[1], ints[2], ints[3], ints[4], ints[5], ints[6], reals[0]}, err
}

func broadcast[T nn.Float](comm *mpi.Comm, t *nn.Tensor[T]) error {
	switch data := any(t.Data).(type) {
	case []float32:
		return comm.BcastF32(mpi.Root, data)
	case []float64:
		return comm.BcastF64(mpi.Root, data)
	}
	panic("unreachable")
}

func sumInPlace[T nn.Float](comm *mpi.Comm, t *nn.Tensor[T]) error {
	switch data := any(t.Data).(type) {
	case []float32:
		return comm.AllReduceF32(mpi.OpSum, data, nil)
	case []float64:
		return comm.AllReduceF64(mpi.OpSum, data, nil)
	}
	panic("unreachable")
}

// sample draws a batch of inputs and the values the network should learn.
func sample[T nn.Float](rng *rand.Rand, batch int) (x, y *nn.Tensor[T]) {
	x, y = nn.NewTensor[T](batch, features), nn.NewTensor[T](batch, 1)
	for s := range batch {
		in := x.Row(s)
		for i := range in {
			in[i] = T(2*rng.Float64() - 1)
		}
		y.Data[s] = T(math.Sin(1.7320508*float64(in[0]))) + in[1]*in[2] - in[3]
	}
	return x, y
}

func train[T nn.Float](comm *mpi.Comm, c config) error {
	rng := rand.New(rand.NewSource(int64(c.seed + comm.Rank())))
	var layers []nn.Layer[T]
	in := features
	for range c.depth {
		layers = append(layers, nn.Dense[T](in, c.width, rng), &nn.LeakyReLU[T]{})
		in = c.width
	}
	layers = append(layers, nn.Dense[T](in, 1, rng))

	for _, layer := range layers {
		for _, p := range layer.Params() {
			if err := broadcast(comm, p.Value); err != nil {
				return fmt.Errorf("sharing weights: %w", err)
			}
		}
	}

	for step := 1; step <= c.steps; step++ {
		x, want := sample[T](rng, c.batch)
		for _, layer := range layers {
			x = layer.Forward(x)
		}
		loss, grad := nn.SquaredError(x, want, c.batch*comm.Size())
		for i, layer := range slices.Backward(layers) {
			grad = layer.Backward(grad)
			for _, p := range layer.Params() {
				if err := sumInPlace(comm, p.Grad); err != nil {
					return fmt.Errorf("step %d, layer %d: %w", step, i, err)
				}
				p.Step(T(c.rate))
			}
		}
		if step == 1 || step%c.every == 0 {
			total := make([]float64, 1)
			if err := comm.ReduceF64(mpi.Root, mpi.OpSum, total, []float64{loss}); err != nil {
				return err
			}
			mpi.Printf("step %d loss %.5f\n", step, total[0])
		}
	}
	return nil
}

func run() error {
	comm, err := mpi.NewComm(nil)
	if err != nil {
		return err
	}
	c, err := loadConfig(comm)
	if err != nil {
		return err
	}
	switch c.bits {
	case 32:
		return train[float32](comm, c)
	case 64:
		return train[float64](comm, c)
	}
	return fmt.Errorf("no %d-bit precision", c.bits)
}

func main() {
	mpi.Init()
	if err := run(); err != nil {
		log.Fatal(err)
	}
	mpi.Finalize()
}
