// Package abandon lets a command stop waiting for work that cannot be interrupted.
package abandon

import "context"

// OnDone returns what work does, or the context's error as soon as that ends. The work must
// write nothing, since it goes on.
func OnDone[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
