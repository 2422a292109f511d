package process

import (
	"reflect"

	"github.com/goskel/skel/simulate"
)

// Refuse fails the rank for using something that the simulator cannot model.
func Refuse(name string) {
	simulate.Current().Fail(name + " cannot be simulated")
}

// RefuseInSandbox fails the rank, if the run is in a sandbox, for using
// something that could change files outside it.
func RefuseInSandbox(name string) {
	if Current().run.Sandbox {
		simulate.Current().Fail(name + " could change your files, which this run must leave alone; " +
			"trace both programs with skel run, and use skel compare")
	}
}

// Unsupported returns a function like fn that calls [Refuse].
func Unsupported[F any](name string, fn F) F {
	return instead(fn, func() { Refuse(name) })
}

// Unconfined returns fn or, in a sandbox, a function like it that calls [RefuseInSandbox].
func Unconfined[F any](name string, fn F) F {
	if simulate.Current() == nil || !Current().run.Sandbox {
		return fn
	}
	return instead(fn, func() { RefuseInSandbox(name) })
}

// instead returns a function of fn's type that calls fail, which does not return.
func instead[F any](fn F, fail func()) F {
	return reflect.MakeFunc(reflect.TypeOf(fn), func([]reflect.Value) []reflect.Value {
		fail()
		return nil
	}).Interface().(F)
}
