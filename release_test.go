package skel_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each way to get skel is tried on a copy of the working tree, which is then deleted.
const getSkel = `
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -cf - | tar -C "$T/checkout" -xf -
cd "$T/checkout"
git init -q -b main && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm test && git tag v0.1.0

make dist
tar -C "$T/unpacked" --strip-components=1 -xzf dist/skel-v0.1.0-*.tar.gz

downloads=$(go env GOMODCACHE)/cache/download
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$T/checkout.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/goskel/skel \
  GOPRIVATE=github.com/goskel GOPROXY="file://$downloads" GOSUMDB=off GOMODCACHE="$T/modules" GOFLAGS=-modcacherw GOBIN="$T/installed" \
  go install -trimpath github.com/goskel/skel/cmd/skel@v0.1.0
cd "$T" && rm -rf checkout modules
`

const mainJob = `
cd "$(mktemp -d "$T/empty.XXXX")"
mkdir solver && cp "$T/unpacked/testdata/examples/apps/jacobi/main.go" solver
export GOPROXY=off GOMODCACHE="$T/none" GOFLAGS=
"$SKEL" version
"$SKEL" extract ./solver -o thin
"$SKEL" verify thin -n 4
"$SKEL" run thin -n 64 --trace run.trace -- -n 1024
"$SKEL" report run.trace -o run.html
`

func TestAReleaseWorksOfflineWithoutItsCheckout(t *testing.T) {
	if os.Getenv("SKEL_SLOW") == "" {
		t.Skip("set SKEL_SLOW=1 to build and try a release")
	}
	dir := t.TempDir()
	shell := func(script string, environment ...string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Env = append(append(cmd.Environ(), "T="+dir), environment...)
		printed, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", printed)
		return string(printed)
	}
	shell(`mkdir "$T/checkout" "$T/unpacked"` + getSkel)
	for _, way := range []string{"unpacked", "installed"} {
		printed := shell(mainJob, "SKEL="+filepath.Join(dir, way, "skel"))
		assert.True(t, strings.HasPrefix(printed, "skel v0.1.0, "), printed)
		assert.Regexp(t, `(?s)verified: .*64 ranks on star.*\nwrote run.html`, printed)
		assert.NotContains(t, printed, "warning")
	}
}
