// Package expvar gives each rank its own published variables.
package expvar

import (
	"expvar"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/goskel/skel/simulate/process"
)

type registry map[string]expvar.Var

func own() registry {
	r := process.Local[registry]()
	if *r == nil {
		*r = registry{}
		expvar.Do(func(kv expvar.KeyValue) { (*r)[kv.Key] = kv.Value })
	}
	return *r
}

func Publish(name string, v expvar.Var) {
	if own()[name] != nil {
		panic("Reuse of exported var name: " + name + "\n")
	}
	own()[name] = v
}

func published[V expvar.Var](name string, v V) V {
	Publish(name, v)
	return v
}

func NewInt(name string) *expvar.Int       { return published(name, new(expvar.Int)) }
func NewFloat(name string) *expvar.Float   { return published(name, new(expvar.Float)) }
func NewString(name string) *expvar.String { return published(name, new(expvar.String)) }
func NewMap(name string) *expvar.Map       { return published(name, new(expvar.Map).Init()) }
func Get(name string) expvar.Var           { return own()[name] }

func Do(visit func(expvar.KeyValue)) {
	for _, name := range slices.Sorted(maps.Keys(own())) {
		visit(expvar.KeyValue{Key: name, Value: Get(name)})
	}
}

func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		separator := "{\n"
		Do(func(kv expvar.KeyValue) {
			fmt.Fprintf(w, "%s%q: %s", separator, kv.Key, kv.Value)
			separator = ",\n"
		})
		fmt.Fprint(w, "\n}\n")
	})
}
