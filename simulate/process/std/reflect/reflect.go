// Package reflect lists maps in a repeatable order, and refuses channel
// operations, which would go round the table of parked tasks.
package reflect

import (
	"iter"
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
	next          *func() (reflect.Value, bool) // nil before the first Next
}

func (it *MapIter) Key() reflect.Value    { return it.key }
func (it *MapIter) Value() reflect.Value  { return it.value }
func (it *MapIter) Reset(m reflect.Value) { *it = MapIter{m: m} }

func (it *MapIter) Next() bool {
	if it.next == nil {
		it.next = new(maporder.Keys(it.m))
	}
	for key, ok := (*it.next)(); ok; key, ok = (*it.next)() {
		if it.key, it.value = key, it.m.MapIndex(key); it.value.IsValid() {
			return true
		}
	}
	return false
}

func (v Value) SetMapIndex(key, value reflect.Value) { maporder.Set(v.v, key, value) }

func (v Value) Clear() {
	if v.v.Kind() == reflect.Map {
		maporder.Invalidate(v.v.Pointer())
	}
	v.v.Clear()
}

func (v Value) Seq() iter.Seq[reflect.Value] {
	switch v.v.Kind() {
	case reflect.Chan:
		process.Refuse("reflect.Value.Seq of a channel")
	case reflect.Map:
		return func(yield func(reflect.Value) bool) {
			v.Seq2()(func(key, _ reflect.Value) bool { return yield(key) })
		}
	}
	return v.v.Seq()
}

func (v Value) Seq2() iter.Seq2[reflect.Value, reflect.Value] {
	if v.v.Kind() != reflect.Map {
		return v.v.Seq2()
	}
	return func(yield func(key, value reflect.Value) bool) {
		for it := v.MapRange(); it.Next() && yield(it.key, it.value); {
		}
	}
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
