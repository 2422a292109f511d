// Package slog gives each rank its own default logger, and stamps records with simulated time.
package slog

import (
	"log"
	"log/slog"

	"github.com/goskel/skel/simulate/process"
	ranklog "github.com/goskel/skel/simulate/process/std/log"
)

type chosen struct{ logger *slog.Logger }

// The initial handler writes through the process's standard logger, which the
// program itself no longer reaches.
func init() { ranklog.WrapLogger(log.Default()).SetOutput(rankOutput{}) }

type rankOutput struct{}

func (rankOutput) Write(p []byte) (int, error) { return ranklog.Writer().Write(p) }

func Default() *slog.Logger {
	if c := process.Local[chosen](); c.logger != nil {
		return c.logger
	}
	return slog.Default()
}

// SetDefault does not also redirect package log.
func SetDefault(l *slog.Logger) { process.Local[chosen]().logger = l }

var logLoggerLevel slog.Level

func SetLogLoggerLevel(level slog.Level) slog.Level {
	return process.Exchange(&logLoggerLevel, slog.SetLogLoggerLevel, level)
}
