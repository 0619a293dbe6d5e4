package web

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/runs"
	"guardproof/internal/store"
	"guardproof/internal/version"
)

// anyone is the role of a route that needs no key.
const anyone store.Role = ""

// api is a server with its routes' description.
type api struct {
	*Server
	huma huma.API
}

func (s *Server) addAPI() {
	config := huma.DefaultConfig("guardproof", version.Number)
	// huma's page of docs loads scripts from elsewhere, and its schema links repeat the Host header.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.RejectUnknownQueryParameters = true // a mistyped filter must not look like a full answer
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "apiKey", In: "header", Name: runs.KeyHeader}}
	config.Transformers = []huma.Transformer{redactErrors}
	format := huma.Format{
		Marshal: func(w io.Writer, v any) error {
			return json.MarshalWrite(w, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		},
		Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	a := api{s, humago.New(s.mux, config)}
	a.addOverview()
	a.addInventory()
	a.addLab()
	a.addRuns()
	a.addFindings()
}

// schemaName tells apart the types of two packages that share a name.
func schemaName(t reflect.Type, hint string) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if pkg := path.Base(t.PkgPath()); t.Name() != "" && pkg != "store" && pkg != "web" {
		return pkg + "." + name
	}
	return name
}

// answer is a response with a JSON body.
type answer[T any] struct{ Body T }

// byID is a request that names one thing.
type byID struct {
	ID string `path:"id"`
}

// route adds an operation whose result is its JSON body.
func route[In, Out any](a api, role store.Role, pattern, summary string, handle func(context.Context, *In) (Out, error), options ...func(*huma.Operation)) {
	rawRoute(a, role, pattern, summary, func(ctx context.Context, in *In) (*answer[Out], error) {
		out, err := handle(ctx, in)
		return &answer[Out]{out}, err
	}, options...)
}

// rawRoute adds an operation, such as "GET /runs", that needs a role.
func rawRoute[In, Out any](a api, role store.Role, pattern, summary string, handle func(context.Context, *In) (*Out, error), options ...func(*huma.Operation)) {
	method, address, _ := strings.Cut(pattern, " ")
	op := huma.Operation{
		Method: method, Path: address, Summary: summary, Tags: []string{strings.Split(address, "/")[1]},
		OperationID: strings.ToLower(method) + strings.NewReplacer("/", "-", "{", "by-", "}", "").Replace(address),
	}
	if role != anyone {
		op.Security, op.Description = []map[string][]string{{"key": {}}}, "Needs the role `"+string(role)+"`, or an admin key."
		op.Middlewares = huma.Middlewares{a.require(role)}
	}
	for _, option := range options {
		option(&op)
	}
	huma.Register(a.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, a.explain(err)
		}
		return out, nil
	})
}

func created(op *huma.Operation) { op.DefaultStatus = http.StatusCreated }

// get serves a look-up by id.
func get[T any](find func(context.Context, string) (T, error)) func(context.Context, *byID) (T, error) {
	return func(ctx context.Context, in *byID) (T, error) { return find(ctx, in.ID) }
}

// list serves a query as it was asked.
func list[Query, T any](find func(context.Context, Query) (store.Page[T], error)) func(context.Context, *Query) (store.Page[T], error) {
	return func(ctx context.Context, q *Query) (store.Page[T], error) { return find(ctx, *q) }
}

// within lists what belongs to something. It answers 404, not an empty list, if that does not exist.
func within[Owner, Query, T any](ctx context.Context, owner func(context.Context, string) (Owner, error), id string,
	find func(context.Context, Query) (store.Page[T], error), q Query,
) (store.Page[T], error) {
	if _, err := owner(ctx, id); err != nil {
		return store.Page[T]{}, err
	}
	return find(ctx, q)
}

// require refuses a request before its body is read.
func (a api) require(role store.Role) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		r, _ := humago.Unwrap(ctx)
		if refusal := a.authorise(r, role); refusal != nil {
			_ = huma.WriteErr(a.huma, ctx, refusal.GetStatus(), refusal.Error()) // the client has gone
			return
		}
		if role == store.Uploader {
			select {
			case a.uploads <- struct{}{}:
				defer func() { <-a.uploads }()
			case <-r.Context().Done():
				return
			}
		} else {
			a.catchUp(r.Context())
		}
		next(ctx)
	}
}

// invalid blames an error, if there is one, on the request.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return huma.Error422UnprocessableEntity(err.Error())
}

// explain gives an error its status. What nobody expected goes only to the log.
func (s *Server) explain(err error) huma.StatusError {
	switch known, ok := errors.AsType[huma.StatusError](err); {
	case ok:
		return known
	case errors.Is(err, store.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, store.ErrConflict):
		return huma.Error409Conflict(err.Error())
	case !errors.Is(err, context.Canceled):
		s.Log.Error("a request failed", "error", secrets.Redact(err.Error()))
	}
	return huma.Error500InternalServerError("the server's log says what went wrong")
}

// redactErrors keeps an error from repeating a secret that the request held.
func redactErrors(_ huma.Context, _ string, body any) (any, error) {
	if problem, ok := body.(*huma.ErrorModel); ok {
		problem.Detail = secrets.Redact(problem.Detail)
		for _, e := range problem.Errors {
			e.Message, e.Location, e.Value = secrets.Redact(e.Message), secrets.Redact(e.Location), nil
		}
	}
	return body, nil
}
