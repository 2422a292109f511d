// Package net gives each rank its own default resolver.
package net

import (
	"net"

	"github.com/goskel/skel/simulate/process"
)

func DefaultResolver() **net.Resolver {
	return process.OwnCopy(&net.DefaultResolver, func(*net.Resolver) *net.Resolver { return new(net.Resolver) })
}
