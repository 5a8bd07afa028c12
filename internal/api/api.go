// Package api is the optional server side: JSON evaluation, figures by URL,
// oEmbed and permalinks. The static site never depends on it.
//
// It is one http.Handler, mounted by the Cloudflare Worker and by site serve.
// It fetches nothing and keeps nothing.
package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/lsmlab/lsmlab/engine"
	"github.com/lsmlab/lsmlab/engine/aid"
	"github.com/lsmlab/lsmlab/internal/figure"
	"github.com/lsmlab/lsmlab/internal/view"
	"github.com/lsmlab/lsmlab/internal/widget"
)

// Handler answers the API's routes, and leaves the rest to assets.
func Handler(assets http.Handler) http.Handler {
	api := http.NewServeMux()
	api.Handle("GET /api/evaluate", endpoint(evaluateLink))
	api.Handle("POST /api/evaluate", endpoint(evaluateBody))
	api.Handle("GET /api/oembed", endpoint(oembed))
	for _, format := range widget.Formats {
		api.Handle("GET /api/figure."+format, export(format))
	}
	api.HandleFunc("OPTIONS /api/evaluate", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
		w.WriteHeader(http.StatusNoContent)
	})
	mux := http.NewServeMux()
	mux.Handle("/api/", api)
	mux.Handle("GET /p", endpoint(permalink))
	mux.Handle("/", assets)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > engine.MaxRequest {
			fail(w, errTooLarge)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// An endpoint returns a body and its type. An error is the client's fault: 400, unless it is a statusError.
type endpoint func(r *http.Request) (body, contentType string, err error)

type statusError struct {
	status int
	error
}

var errTooLarge = statusError{
	http.StatusRequestEntityTooLarge,
	fmt.Errorf("the body is larger than the limit of %d MiB", engine.MaxRequest>>20),
}

const jsonType = "application/json"

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, contentType, err := e(r)
	if err != nil {
		fail(w, err)
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Cache-Control", "public, max-age=3600")
	}
	reply(w, http.StatusOK, body, contentType)
}

func fail(w http.ResponseWriter, err error) {
	known, _ := errors.AsType[statusError](err)
	body, contentType, _ := asJSON(map[string]string{"error": err.Error()})
	reply(w, cmp.Or(known.status, http.StatusBadRequest), body, contentType)
}

func reply(w http.ResponseWriter, status int, body, contentType string) {
	h := w.Header()
	h.Set("Content-Type", contentType)
	h.Set("Access-Control-Allow-Origin", "*")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src 'self'")
	w.WriteHeader(status)
	io.WriteString(w, body)
}

func asJSON(data any) (string, string, error) {
	body, err := json.Marshal(data)
	return string(body) + "\n", jsonType, err
}

// model reads a link. Unlike a page, the API refuses one that is damaged.
func model(link, fallback string) (*view.Model, error) {
	s, problems := figure.Views.Open("", "#"+link, fallback)
	if len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, "; "))
	}
	if _, err := figure.Views.Find(s.View); err != nil {
		return nil, err
	}
	return view.Build(s)
}

func evaluateLink(r *http.Request) (string, string, error) {
	m, err := model(r.URL.RawQuery, "lanes")
	if err != nil {
		return "", "", err
	}
	return asJSON(m.Report)
}

func evaluateBody(r *http.Request) (string, string, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, engine.MaxRequest+1))
	if err != nil {
		return "", "", err
	} else if len(body) > engine.MaxRequest {
		return "", "", errTooLarge
	}
	scenario, err := aid.ReadText(body)
	if err != nil {
		return "", "", fmt.Errorf("the body is not a scenario in JSON: %w", err)
	}
	var s engine.Scenario
	decoder := json.NewDecoder(strings.NewReader(scenario))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return "", "", fmt.Errorf("the body is not a scenario in JSON: %w", err)
	} else if _, err := decoder.Token(); err != io.EOF {
		return "", "", errors.New("the body has more after its scenario")
	}
	if s.Config != "" && len(s.Define) == 0 { // definitions may test any of its symbols
		s.Config, err = engine.ReadConfig([]byte(s.Config))
		if err != nil {
			return "", "", err
		}
	}
	report, err := engine.Evaluate(s)
	if err != nil {
		return "", "", err
	}
	return asJSON(report)
}

var figureTypes = map[string]string{"svg": "image/svg+xml", "json": jsonType, "txt": "text/plain; charset=utf-8"}

func export(format string) endpoint {
	return func(r *http.Request) (string, string, error) {
		m, err := model(r.URL.RawQuery, "lanes")
		if err != nil {
			return "", "", err
		}
		body, err := widget.Export(m, format)
		return body, figureTypes[format], err
	}
}
