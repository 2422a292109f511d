// Package json decodes into a map that has an index so that the index learns of the new keys.
package json

import (
	"encoding/json"

	"github.com/goskel/skel/simulate/process/maporder"
)

func Unmarshal(data []byte, v any) error {
	defer maporder.Divert(v)()
	return json.Unmarshal(data, v)
}

// A Decoder has the method of json.Decoder that fills maps.
type Decoder struct{ d *json.Decoder }

// WrapDecoder returns the stand-in for d's method.
func WrapDecoder(d *json.Decoder) Decoder { return Decoder{d} }

func (d Decoder) Decode(v any) error {
	defer maporder.Divert(v)()
	return d.d.Decode(v)
}
