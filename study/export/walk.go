package export

import (
	"context"
	"strings"

	"github.com/goskel/skel/simulate/trace"
	"github.com/goskel/skel/study/internal/calls"
)

// walk shows visit each of a rank's calls.
func walk(ctx context.Context, t *trace.Reader, rank int, visit func(*calls.Call)) error {
	reader := calls.NewReader(t, rank)
	for c := reader.Next(); c != nil && ctx.Err() == nil; c = reader.Next() {
		visit(c)
	}
	if err := reader.Err(); err != nil {
		return err
	}
	return ctx.Err()
}

// mpiName returns a call's name in C, such as MPI_Comm_split.
func mpiName(op trace.Op) string {
	name := op.String()
	return "MPI_" + strings.ToUpper(name[:1]) + name[1:]
}

const goroutinesInTurn = "several goroutines of a rank call MPI; the export has their calls in turn, in the order in which they returned"
