// Package average sums up repeated measurements.
package average

import "slices"

// Mean returns the arithmetic mean.
func Mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Median returns 0 for no values.
func Median(values []float64) float64 {
	return MedianOf(values, func(value float64) float64 { return value })
}

// MedianOf returns the median of the items' values, or 0 for no items.
func MedianOf[T any](items []T, value func(T) float64) float64 {
	if len(items) == 0 {
		return 0
	}
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
