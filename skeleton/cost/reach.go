package cost

import (
	"github.com/goskel/skel/depgraph"
	"github.com/goskel/skel/depgraph/outline"
	"github.com/goskel/skel/depgraph/pointsto"
)

// A reach is the instances that a statement or function may call, worked out when first asked.
type reach struct {
	graph     *depgraph.Graph
	in        *pointsto.Instance
	within    *outline.Unit // nil for the whole function
	instances map[*pointsto.Instance]bool
}

// maxReach is the most instances that a reach lists. A larger one is taken to have them all.
const maxReach = 300

func (r *reach) has(in *pointsto.Instance) bool {
	if r.instances == nil {
		r.instances = map[*pointsto.Instance]bool{}
		r.add(r.in, r.within)
	}
	return r.instances[in] || len(r.instances) >= maxReach && depgraph.Host(in) != r.in
}

func (r *reach) add(in *pointsto.Instance, within *outline.Unit) {
	for _, call := range in.Calls {
		if within != nil && !inside(r.graph.Owner(call.Instr), within) {
			continue
		}
		for _, binding := range call.Bindings {
			if len(r.instances) >= maxReach {
				return
			}
			if !r.instances[binding.Callee] {
				r.instances[binding.Callee] = true
				r.add(binding.Callee, nil)
			}
		}
	}
	for _, loop := range in.Loops {
		r.add(loop, within)
	}
}

// inside reports whether u lies in a statement, or in its init statement.
func inside(u, statement *outline.Unit) bool {
	return u != nil && (u.Within(statement) || u.Stmt != nil && u.Stmt.Owner == statement)
}
