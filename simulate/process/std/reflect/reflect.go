// Package reflect lists maps in a repeatable order, and refuses channel
// operations, which would go round the table of parked tasks.
package reflect

import (
	"reflect"

	"github.com/goskel/skel/simulate/process"
	"github.com/goskel/skel/simulate/process/maporder"
)

// A Value has the methods of reflect.Value that range over maps or use channels.
type Value struct{ v reflect.Value }

// WrapValue returns the stand-in for v's methods.
func WrapValue(v reflect.Value) Value { return Value{v} }

func (v Value) MapKeys() []reflect.Value {
	keys := v.v.MapKeys()
	maporder.Sort(v.v, keys)
	return keys
}

func (v Value) MapRange() *MapIter {
	v.v.MapRange() // It panics unless v is a map.
	return &MapIter{m: v.v}
}

func (v Value) SetIterKey(it *MapIter)   { v.v.Set(it.key) }
func (v Value) SetIterValue(it *MapIter) { v.v.Set(it.value) }

type MapIter struct {
	m, key, value reflect.Value
	pending       *[]reflect.Value // nil before the first Next
}

func (it *MapIter) Key() reflect.Value    { return it.key }
func (it *MapIter) Value() reflect.Value  { return it.value }
func (it *MapIter) Reset(m reflect.Value) { *it = MapIter{m: m} }

func (it *MapIter) Next() bool {
	if it.pending == nil {
		it.pending = new(Value{it.m}.MapKeys())
	}
	for len(*it.pending) > 0 {
		it.key, *it.pending = (*it.pending)[0], (*it.pending)[1:]
		if it.value = it.m.MapIndex(it.key); it.value.IsValid() {
			return true
		}
	}
	return false
}

func (Value) Close()             { process.Refuse("reflect.Value.Close") }
func (Value) Send(reflect.Value) { process.Refuse("reflect.Value.Send") }

func (Value) TrySend(reflect.Value) bool {
	process.Refuse("reflect.Value.TrySend")
	return false
}

func (Value) Recv() (reflect.Value, bool) {
	process.Refuse("reflect.Value.Recv")
	return reflect.Value{}, false
}

func (Value) TryRecv() (reflect.Value, bool) {
	process.Refuse("reflect.Value.TryRecv")
	return reflect.Value{}, false
}
