package simulate

import "github.com/goskel/skel/simulate/network"

// RunOn is Run with a network model of the test's own.
func RunOn(model network.Model, config Config, main func()) Result {
	e := newEngine(config, nil, main, Hooks{})
	e.network = model
	e.logGP, _ = model.(*network.LogGP)
	return e.run()
}
