package payload

import (
	"fmt"
	"reflect"
)

// Op is a reduction operator.
type Op uint8

// The operators. The logical ones take nonzero as true, and yield 0 or 1.
const (
	Sum Op = iota
	Prod
	Min
	Max
	LogicalAnd
	LogicalOr
	LogicalXor
	BitAnd
	BitOr
	BitXor
)

func (op Op) String() string {
	if op > BitXor {
		return fmt.Sprintf("Op(%d)", uint8(op))
	}
	return [...]string{"Sum", "Prod", "Min", "Max", "LogicalAnd", "LogicalOr", "LogicalXor", "BitAnd", "BitOr", "BitXor"}[op]
}

// AppliesTo reports whether MPI defines op on elements of type t.
func (op Op) AppliesTo(t Type) bool {
	switch reflect.Kind(t) {
	case reflect.Bool:
		return op >= LogicalAnd && op <= LogicalXor
	case reflect.Complex64, reflect.Complex128:
		return op <= Prod
	case reflect.Float32, reflect.Float64:
		return op <= Max
	}
	return op <= BitXor
}

// Combine sets each element of total to op of itself and the same element of
// part. The op must apply to t.
func (op Op) Combine(t Type, total, part []byte) {
	switch reflect.Kind(t) {
	case reflect.Int8:
		combineIntegers[int8](op, total, part)
	case reflect.Int16:
		combineIntegers[int16](op, total, part)
	case reflect.Int32:
		combineIntegers[int32](op, total, part)
	case reflect.Int64:
		combineIntegers[int64](op, total, part)
	case reflect.Bool, reflect.Uint8:
		combineIntegers[uint8](op, total, part)
	case reflect.Uint16:
		combineIntegers[uint16](op, total, part)
	case reflect.Uint32:
		combineIntegers[uint32](op, total, part)
	case reflect.Uint64:
		combineIntegers[uint64](op, total, part)
	case reflect.Float32:
		combineOrdered(op, elements[float32](total), elements[float32](part))
	case reflect.Float64:
		combineOrdered(op, elements[float64](total), elements[float64](part))
	case reflect.Complex64:
		combineNumbers(op, elements[complex64](total), elements[complex64](part))
	case reflect.Complex128:
		combineNumbers(op, elements[complex128](total), elements[complex128](part))
	}
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type ordered interface{ integer | float32 | float64 }

func combineNumbers[T ordered | complex64 | complex128](op Op, total, part []T) {
	if op == Sum {
		for i, x := range part {
			total[i] += x
		}
		return
	}
	for i, x := range part {
		total[i] *= x
	}
}

func combineOrdered[T ordered](op Op, total, part []T) {
	switch op {
	case Min:
		for i, x := range part {
			total[i] = min(total[i], x)
		}
	case Max:
		for i, x := range part {
			total[i] = max(total[i], x)
		}
	default:
		combineNumbers(op, total, part)
	}
}

func combineIntegers[T integer](op Op, totalBytes, partBytes []byte) {
	total, part := elements[T](totalBytes), elements[T](partBytes)
	if op <= Max {
		combineOrdered(op, total, part)
		return
	}
	for i, y := range part {
		x := total[i]
		if op <= LogicalXor {
			x, y = truth(x), truth(y)
		}
		switch op {
		case LogicalAnd, BitAnd:
			total[i] = x & y
		case LogicalOr, BitOr:
			total[i] = x | y
		default:
			total[i] = x ^ y
		}
	}
}

func truth[T integer](x T) T {
	if x != 0 {
		return 1
	}
	return 0
}

func elements[T any](data []byte) []T { return As[T](Of(data)) }
