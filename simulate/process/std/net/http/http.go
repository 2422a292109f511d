// Package http gives each rank its own default multiplexer, client and transport.
package http

import (
	"net/http"

	"github.com/goskel/skel/simulate/process"
)

type defaults struct {
	mux    *http.ServeMux
	client *http.Client
}

func own() *defaults {
	d := process.Local[defaults]()
	if *d == (defaults{}) {
		*d = defaults{http.NewServeMux(), new(http.Client)}
	}
	return d
}

func DefaultServeMux() **http.ServeMux { return &own().mux }
func DefaultClient() **http.Client     { return &own().client }

func DefaultTransport() *http.RoundTripper {
	return process.OwnCopy(&http.DefaultTransport, func(t http.RoundTripper) http.RoundTripper { return t.(*http.Transport).Clone() })
}

func Handle(pattern string, handler http.Handler) { own().mux.Handle(pattern, handler) }

func HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	own().mux.HandleFunc(pattern, handler)
}

// Client returns the rank's http.DefaultClient.
func Client() *http.Client { return own().client }
