package slog

import (
	"context"
	"log/slog"

	ranktime "github.com/goskel/skel/simulate/process/std/time"
)

// A stamper puts the simulated time on records, in place of the host's.
type stamper struct{ slog.Handler }

func (s stamper) Handle(ctx context.Context, r slog.Record) error {
	r.Time = ranktime.Timestamp()
	return s.Handler.Handle(ctx, r)
}

func (s stamper) WithAttrs(attrs []slog.Attr) slog.Handler {
	return stamper{s.Handler.WithAttrs(attrs)}
}
func (s stamper) WithGroup(name string) slog.Handler { return stamper{s.Handler.WithGroup(name)} }

func New(h slog.Handler) *slog.Logger {
	if h != nil { // For which New panics.
		h = stamper{h}
	}
	return slog.New(h)
}

// A Logger replaces the method of slog.Logger that would show the stamper.
type Logger struct{ *slog.Logger }

// WrapLogger returns the stand-in for l's methods.
func WrapLogger(l *slog.Logger) Logger { return Logger{l} }

func (l Logger) Handler() slog.Handler {
	if s, ok := l.Logger.Handler().(stamper); ok {
		return s.Handler
	}
	return l.Logger.Handler()
}
