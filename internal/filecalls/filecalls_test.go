package filecalls_test

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/goskel/skel/depgraph/summary"
	"github.com/goskel/skel/internal/filecalls"
)

func TestTheListAgreesWithTheSummaries(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "os", "io/ioutil")
	require.NoError(t, err)
	compared := 0
	for _, pkg := range loaded {
		for _, name := range pkg.Types.Scope().Names() {
			fn, _ := pkg.Types.Scope().Lookup(name).(*types.Func)
			if fn == nil || !fn.Exported() {
				continue
			}
			if s := summary.Derived().Of(fn); !s.IsUnknown() {
				assert.Equal(t, (s.Files|s.Opens)&summary.Writing != 0, filecalls.Changes(fn), fn.FullName())
				compared++
			}
		}
	}
	assert.Greater(t, compared, 40)
}
