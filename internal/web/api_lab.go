package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/fixture"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

type guard struct {
	Name  string     `json:"name"`
	Kind  bench.Kind `json:"kind"`
	About string     `json:"about"`
}

type newFixture struct {
	Fixture string `json:"fixture" doc:"A name from GET /fixtures"`
	Name    string `json:"name,omitempty" doc:"By default, the fixture's"`
}

type caseText struct {
	YAML string `json:"yaml" maxLength:"100000"`
}

type validation struct {
	Valid  bool     `json:"valid"`
	ID     string   `json:"id,omitempty"`
	Errors []string `json:"errors"`
}

type caseQuery struct {
	Category string `query:"category"`
	Tag      string `query:"tag"`
	store.Paging
}

func (a api) addLab() {
	route(a, store.Reader, "GET /guards", "List the guards that a run may name", a.listGuards)
	route(a, store.Reader, "GET /fixtures", "List the lab's servers", a.listFixtures)
	route(a, store.Admin, "POST /projects/{id}/servers", "Register a fixture as a server", a.registerFixture, created)
	route(a, store.Admin, "POST /servers/{id}/scan", "Inspect a registered fixture", a.scan)
	route(a, store.Admin, "POST /servers/{id}/lab/advance", "Give a fixture its update, for the next scan", a.setAdvanced(true))
	route(a, store.Admin, "POST /servers/{id}/lab/reset", "Take a fixture's update back", a.setAdvanced(false))
	route(a, store.Reader, "GET /test-cases", "List the enabled cases", a.listCases)
	route(a, store.Reader, "GET /test-cases/{id}", "Get a case", get(a.findCase))
	route(a, store.Admin, "POST /test-cases/validate", "Check a case without keeping it", a.validateCase)
}

func (a api) listGuards(_ context.Context, p *store.Paging) (store.Page[guard], error) {
	var guards []guard
	for _, g := range a.Queue.Guards {
		guards = append(guards, guard{g.Name, g.Kind, secrets.Redact(g.About)})
	}
	return store.PageOf(guards, *p), nil
}

func (a api) listFixtures(_ context.Context, p *store.Paging) (store.Page[string], error) {
	suite, err := a.Queue.Suite()
	if err != nil {
		return store.Page[string]{}, err
	}
	return store.PageOf(suite.Library.Names(), *p), nil
}

func (a api) registerFixture(ctx context.Context, in *struct {
	Project string `path:"id"`
	Body    newFixture
},
) (store.Server, error) {
	suite, err := a.Queue.Suite()
	if err != nil {
		return store.Server{}, err
	}
	name := cmp.Or(in.Body.Name, in.Body.Fixture)
	_, err = suite.Library.Load(in.Body.Fixture, fixture.Attack, fixture.NewValues(0, name))
	if err = cmp.Or(err, runs.CheckName("server", name)); err != nil {
		return store.Server{}, invalid(err)
	}
	return a.Store.RegisterFixture(ctx, in.Project, name, in.Body.Fixture)
}

func (a api) fixtureServer(ctx context.Context, id string) (store.Server, error) {
	server, err := a.Store.Server(ctx, id)
	if err == nil && server.Fixture == "" {
		err = fmt.Errorf("%w: it is not a fixture; run guardproof inspect --upload on its machine", store.ErrConflict)
	}
	return server, err
}

func (a api) scan(ctx context.Context, in *byID) (store.Server, error) {
	server, err := a.fixtureServer(ctx, in.ID)
	if err != nil {
		return server, err
	}
	suite, err := a.Queue.Suite()
	if err != nil {
		return server, err
	}
	if err := runs.Scan(ctx, a.Store, suite.Library, server); err != nil {
		return server, err
	}
	return a.Store.Server(ctx, in.ID)
}

func (a api) setAdvanced(advanced bool) func(context.Context, *byID) (store.Server, error) {
	return func(ctx context.Context, in *byID) (store.Server, error) {
		server, err := a.fixtureServer(ctx, in.ID)
		if err != nil {
			return server, err
		}
		server.Advanced = advanced
		return server, a.Store.SetAdvanced(ctx, in.ID, advanced)
	}
}

func (a api) cases(keep func(lab.Info) bool) (cases []lab.Info, err error) {
	catalogue, err := a.Queue.Cases()
	if err != nil {
		return nil, err
	}
	for _, c := range catalogue.Cases {
		if keep(c) {
			c.Name, c.Description, c.Twin = secrets.Redact(c.Name), secrets.Redact(c.Description), secrets.Redact(c.Twin)
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func (a api) listCases(_ context.Context, q *caseQuery) (store.Page[lab.Info], error) {
	cases, err := a.cases(func(c lab.Info) bool {
		return (q.Category == "" || q.Category == string(c.Category)) && (q.Tag == "" || slices.Contains(c.Tags, q.Tag))
	})
	return store.PageOf(cases, q.Paging), err
}

func (a api) findCase(_ context.Context, id string) (lab.Info, error) {
	cases, err := a.cases(func(c lab.Info) bool { return strings.EqualFold(c.ID, id) })
	if len(cases) == 0 {
		return lab.Info{}, cmp.Or(err, fmt.Errorf("%w case", store.ErrNotFound))
	}
	return cases[0], nil
}

func (a api) validateCase(ctx context.Context, in *struct{ Body caseText }) (validation, error) {
	suite, err := a.Queue.Suite()
	if err != nil {
		return validation{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	info, err := suite.Validate(ctx, []byte(in.Body.YAML))
	if err != nil {
		return validation{Errors: strings.Split(secrets.Redact(err.Error()), "\n")}, nil //nolint:nilerr // the fault is the answer
	}
	return validation{Valid: true, ID: info.ID}, nil
}
