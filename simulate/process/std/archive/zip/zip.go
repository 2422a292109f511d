// Package zip gives each rank its own compression methods.
package zip

import (
	"archive/zip"
	"io"

	"github.com/goskel/skel/simulate/process"
)

type (
	compressors   map[uint16]zip.Compressor
	decompressors map[uint16]zip.Decompressor
)

// These hold the methods that some rank has registered.
var anyCompressors, anyDecompressors = compressors{}, decompressors{}

// add registers fn for the rank, and reports whether the library must be told: it is the first rank, or must panic.
func add[M ~map[uint16]F, F any](all M, method uint16, fn F) bool {
	own := process.Local[M]()
	if *own == nil {
		*own = M{}
	}
	_, again := (*own)[method]
	_, known := all[method]
	(*own)[method], all[method] = fn, fn
	return again || !known
}

func RegisterCompressor(method uint16, compress zip.Compressor) {
	if add(anyCompressors, method, compress) {
		zip.RegisterCompressor(method, func(w io.Writer) (io.WriteCloser, error) {
			if own := (*process.Local[compressors]())[method]; own != nil {
				return own(w)
			}
			return nil, zip.ErrAlgorithm
		})
	}
}

func RegisterDecompressor(method uint16, decompress zip.Decompressor) {
	if add(anyDecompressors, method, decompress) {
		zip.RegisterDecompressor(method, func(r io.Reader) io.ReadCloser {
			if own := (*process.Local[decompressors]())[method]; own != nil {
				return own(r)
			}
			return unknownMethod{}
		})
	}
}

type unknownMethod struct{}

func (unknownMethod) Read([]byte) (int, error) { return 0, zip.ErrAlgorithm }
func (unknownMethod) Close() error             { return nil }
