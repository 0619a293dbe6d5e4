package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/runs"
	"guardproof/internal/store"
	"guardproof/internal/version"
)

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

type newProject struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty" maxLength:"2000"`
}

func (a api) addOverview() {
	route(a, anyone, "GET /health", "Say whether the database answers", func(ctx context.Context, _ *struct{}) (health, error) {
		if a.Store.Ping(ctx) != nil {
			return health{}, huma.Error503ServiceUnavailable("the database does not answer")
		}
		return health{"ok", version.Number}, nil
	})
	route(a, store.Reader, "GET /dashboard-summary", "Count what is stored", func(ctx context.Context, _ *struct{}) (store.Summary, error) {
		return a.Store.Summary(ctx)
	})
	route(a, store.Admin, "POST /projects", "Create a project", func(ctx context.Context, in *struct{ Body newProject }) (store.Project, error) {
		if err := runs.CheckName("project", in.Body.Name); err != nil {
			return store.Project{}, invalid(err)
		}
		return a.Store.CreateProject(ctx, in.Body.Name, secrets.Redact(in.Body.Description))
	}, created)
	route(a, store.Reader, "GET /projects", "List projects", list(a.Store.Projects))
	route(a, store.Reader, "GET /projects/{id}", "Get a project", get(a.Store.Project))
}
