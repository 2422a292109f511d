package machine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goskel/skel/simulate/vtime"
)

// MaxPieces bounds the pieces of one key, which each message may have to search.
const MaxPieces = 64

// A PieceValue is a factor or a time.
type PieceValue interface{ float64 | vtime.Time }

// A Piece is a value for messages from one size up to the next piece's.
type Piece[T PieceValue] struct {
	From  int64 `json:"from"`
	Value T     `json:"value"`
}

// Pieces is a value that depends on a message's size. The sizes rise.
type Pieces[T PieceValue] []Piece[T]

// At returns the value for a message of that many bytes, or plain if it is smaller than the first piece.
func (p Pieces[T]) At(bytes int, plain T) T {
	for _, piece := range p {
		if int64(bytes) < piece.From {
			break
		}
		plain = piece.Value
	}
	return plain
}

// BySize is how a kind of path treats messages of different sizes. It is relative to the
// path's own latency and bandwidth, so that those keep their meaning.
type BySize struct {
	// ExtraLatency delays a message's data, but not its envelope.
	ExtraLatency Pieces[vtime.Time] `json:"extra_latency_ps,omitempty"`
	// BandwidthFactors multiply the rate at which it moves.
	BandwidthFactors Pieces[float64] `json:"bandwidth_factors,omitempty"`
}

// Uniform reports whether the path treats all sizes alike.
func (b BySize) Uniform() bool { return len(b.ExtraLatency)+len(b.BandwidthFactors) == 0 }

// A list is a value that a file holds as an array.
type list interface{ items() []string }

// pieces are written as "from 4KiB: 0.5, from 1MiB: 0.8", or "none".
type pieces[T PieceValue] struct {
	field   *Pieces[T]
	element func(*T) value
	example string
}

func factors(field *Pieces[float64], least float64) value {
	return pieces[float64]{field, func(f *float64) value { return ratio{f, least, 1e6, "0.5 or 50%"} }, "from 4KiB: 0.5"}
}

func delays(field *Pieces[vtime.Time]) value {
	return pieces[vtime.Time]{field, func(t *vtime.Time) value { return duration{t} }, "from 4KiB: 2us"}
}

func (p pieces[T]) items() []string {
	var items []string
	for _, piece := range *p.field {
		items = append(items, fmt.Sprintf("from %s: %s", FormatSize(piece.From), p.element(&piece.Value)))
	}
	return items
}

func (p pieces[T]) String() string {
	if len(*p.field) == 0 {
		return none
	}
	return strings.Join(p.items(), ", ")
}

func (p pieces[T]) set(text string) error {
	if text == "[]" || strings.EqualFold(text, none) {
		*p.field = nil
		return nil
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	items := strings.Split(text, ",")
	if len(items) > MaxPieces {
		return fmt.Errorf("%d pieces are over the limit of %d", len(items), MaxPieces)
	}
	parsed := make(Pieces[T], len(items))
	for i, item := range items {
		item = strings.TrimSpace(item)
		from, amount, found := strings.Cut(item, ":")
		if !found {
			return fmt.Errorf("%q is not a piece; write each like %q, with commas between them, or %s", item, p.example, none)
		}
		if word := len("from"); len(from) > word && strings.EqualFold(from[:word], "from") {
			from = from[word:]
		}
		err := size{&parsed[i].From}.set(strings.TrimSpace(from))
		if err == nil {
			err = p.element(&parsed[i].Value).set(strings.TrimSpace(amount))
		}
		if err == nil && i > 0 && parsed[i].From <= parsed[i-1].From {
			err = errors.New("its size is not above the one before; list the pieces from small to large")
		}
		if err != nil {
			return fmt.Errorf("in %q: %w", item, err)
		}
	}
	*p.field = parsed
	return nil
}
