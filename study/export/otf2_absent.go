//go:build !otf2

package export

import (
	"context"
	"errors"

	"github.com/goskel/skel/simulate/trace"
)

func otf2(context.Context, *trace.Reader, string, func(string)) error {
	return errors.New(`this skel was built without OTF2, which needs a C library
install version 3 of it (on Debian, libotf2-trace-dev), and build skel again with: go install -tags otf2 ./cmd/skel`)
}
