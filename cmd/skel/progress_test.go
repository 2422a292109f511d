package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressNamesTheCurrentStepOfALongAnalysis(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := &progress{out: &out, patience: 2 * time.Second}
		analyse := func(step string, takes time.Duration) {
			p.show(step)
			time.Sleep(takes)
		}

		analyse("loading", 1500*time.Millisecond)
		analyse("", time.Minute)
		assert.Empty(t, out.String(), "a short analysis says nothing")

		analyse("loading", 1500*time.Millisecond)
		analyse("following pointers in yaml", 3*time.Second)
		analyse("", time.Minute)
		assert.Equal(t, "skel: following pointers in yaml (2 s)\nskel: following pointers in yaml (4 s)\n", out.String())
	})
}
