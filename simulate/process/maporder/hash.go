package maporder

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/goskel/skel/simulate/hashing"
)

// hasherFor returns the function that ranks the keys of m.
func hasherFor[M ~map[K]V, K comparable, V any](m M) func(K) uint64 {
	s := ownState()
	switch t := reflect.TypeFor[K](); {
	case t.Kind() == reflect.String:
		return func(key K) uint64 { return uint64(digest(s.seed).string(*(*string)(unsafe.Pointer(&key)))) }
	case reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr && t.Size() == 8:
		return func(key K) uint64 { return uint64(digest(s.seed).word(*(*uint64)(unsafe.Pointer(&key)))) }
	}
	var inserted *history
	scratch := new(K) // Reflecting on the argument itself would allocate for every key.
	return func(key K) uint64 {
		*scratch = key
		return s.rank(reflect.ValueOf(scratch).Elem(), identify(m), &inserted)
	}
}

// Hash returns a digest of key under a seed. Equal keys have equal digests.
func Hash[K comparable](seed uint64, key K) uint64 {
	h := hasher{digest: digest(seed)}
	h.add(reflect.ValueOf(&key).Elem())
	return uint64(h.digest)
}

// rank hashes any key of the map m. *inserted caches the map's history.
func (s *state) rank(key reflect.Value, m *byte, inserted **history) uint64 {
	h := hasher{digest: digest(s.seed)}
	h.addKey(key)
	if h.hasAddress {
		if *inserted == nil {
			*inserted = s.historyOf(m)
		}
		if serial, ok := s.serialOf(m, *inserted, h.digest); ok {
			return uint64(digest(s.seed).word(serial))
		}
	}
	return uint64(h.digest)
}

type digest uint64

func (d digest) word(w uint64) digest { return digest(hashing.Mix(0, uint64(d)^w)) }

func (d digest) string(s string) digest {
	d = d.word(uint64(len(s)))
	for len(s) > 0 {
		var w uint64
		n := min(len(s), 8)
		for i := range n {
			w = w<<8 | uint64(s[i])
		}
		d, s = d.word(w), s[n:]
	}
	return d
}

// A hasher digests a key so that equal keys have equal digests.
type hasher struct {
	digest     digest
	hasAddress bool
}

// addKey digests a key alike whether or not it has been put in an interface.
func (h *hasher) addKey(v reflect.Value) {
	if v.Kind() != reflect.Interface {
		h.digest = h.digest.string(v.Type().String())
	}
	h.add(v)
}

func (h *hasher) add(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		h.digest = h.digest.word(uint64(v.Int()))
	case v.CanUint():
		h.digest = h.digest.word(v.Uint())
	case v.CanFloat():
		h.float(v.Float())
	case v.CanComplex():
		h.float(real(v.Complex()))
		h.float(imag(v.Complex()))
	case kind == reflect.Bool && v.Bool():
		h.digest = h.digest.word(1)
	case kind == reflect.String:
		h.digest = h.digest.string(v.String())
	case kind == reflect.Array:
		for i := range v.Len() {
			h.add(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			h.add(v.Field(i))
		}
	case kind == reflect.Interface && !v.IsNil():
		h.digest = h.digest.string(v.Elem().Type().String())
		h.add(v.Elem())
	case (kind == reflect.Pointer || kind == reflect.Chan || kind == reflect.UnsafePointer) && !v.IsNil():
		h.digest, h.hasAddress = h.digest.word(uint64(v.Pointer())), true
	default: // false or nil
		h.digest = h.digest.word(0)
	}
}

func (h *hasher) float(f float64) {
	if f == 0 {
		f = 0 // Minus zero is the same key.
	}
	h.digest = h.digest.word(math.Float64bits(f))
}
