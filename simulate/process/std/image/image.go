// Package image gives each rank its own formats, after those of the standard library.
package image

import (
	"image"
	"io"

	"github.com/goskel/skel/simulate/process"
)

type format struct{ name, magic string }

type decoders struct {
	decode       func(io.Reader) (image.Image, error)
	decodeConfig func(io.Reader) (image.Config, error)
}

type registry map[format]decoders

// registered holds the formats that some rank has registered.
var registered = map[format]bool{}

func RegisterFormat(name, magic string, decode func(io.Reader) (image.Image, error), decodeConfig func(io.Reader) (image.Config, error)) {
	f, own := format{name, magic}, process.Local[registry]()
	if *own == nil {
		*own = registry{}
	}
	if _, again := (*own)[f]; !again {
		(*own)[f] = decoders{decode, decodeConfig}
	}
	if registered[f] {
		return
	}
	registered[f] = true
	image.RegisterFormat(name, magic, func(r io.Reader) (image.Image, error) {
		if d, ok := (*process.Local[registry]())[f]; ok {
			return d.decode(r)
		}
		return nil, image.ErrFormat
	}, func(r io.Reader) (image.Config, error) {
		if d, ok := (*process.Local[registry]())[f]; ok {
			return d.decodeConfig(r)
		}
		return image.Config{}, image.ErrFormat
	})
}
