package web

import (
	"context"

	"guardproof/internal/runs"
	"guardproof/internal/store"
)

type decision struct {
	Actor    string `json:"actor,omitempty" doc:"Who decided. The key's name is recorded beside it"`
	Reviewed string `json:"reviewed,omitempty" doc:"The snapshot_id or fingerprint that was reviewed; 409 if it has changed"`
}

type decisionRequest struct {
	ID   string `path:"id"`
	Body *decision
}

// signed names the key that made a decision, since an actor is only a claim.
func (in *decisionRequest) signed(ctx context.Context) (store.Decision, error) {
	d := store.Decision{Actor: exchangeOf(ctx).key}
	if in.Body == nil {
		return d, nil
	}
	if d.Reviewed = in.Body.Reviewed; in.Body.Actor == "" {
		return d, nil
	}
	d.Actor = in.Body.Actor + ", with key " + d.Actor
	return d, invalid(runs.CheckName("actor", in.Body.Actor))
}

func (a api) addInventory() {
	s := a.Store
	route(a, store.Reader, "GET /servers", "List servers", list(s.Servers))
	route(a, store.Reader, "GET /servers/{id}", "Get a server", get(s.Server))
	route(a, store.Reader, "GET /servers/{id}/snapshots", "List the states that a server has been in", func(ctx context.Context, in *struct {
		ID string `path:"id"`
		store.Paging
	}) (store.Page[store.Snapshot], error) {
		if _, err := s.Server(ctx, in.ID); err != nil {
			return store.Page[store.Snapshot]{}, err
		}
		return s.Snapshots(ctx, in.ID, in.Paging)
	})
	route(a, store.Reader, "GET /servers/{id}/drift", "List how a server now differs from its baseline", func(ctx context.Context, in *struct {
		ID     string `path:"id"`
		Status string `query:"status" enum:"open,approved,superseded" default:"open"`
		store.Paging
	}) (store.Page[store.Drift], error) {
		return within(ctx, s.Server, in.ID, s.Drifts, store.DriftQuery{ServerID: in.ID, Status: in.Status, Paging: in.Paging})
	})
	route(a, store.Reader, "GET /servers/{id}/tools", "List a server's tools", func(ctx context.Context, in *struct {
		ID string `path:"id"`
		store.ToolQuery
	}) (store.Page[store.Tool], error) {
		in.ServerID = in.ID
		return within(ctx, s.Server, in.ID, s.Tools, in.ToolQuery)
	})
	route(a, store.Admin, "POST /servers/{id}/approve", "Approve a server as it is now", func(ctx context.Context, in *decisionRequest) (store.Server, error) {
		d, err := in.signed(ctx)
		if err != nil {
			return store.Server{}, err
		}
		return s.ApproveServer(ctx, in.ID, d)
	})
	route(a, store.Reader, "GET /drift", "List the changes of all servers", list(s.Drifts))
	route(a, store.Reader, "GET /tools", "List the tools of all servers", list(s.Tools))
	route(a, store.Reader, "GET /tools/{id}", "Get a tool", get(s.Tool))
	route(a, store.Admin, "POST /tools/{id}/approve", "Approve a tool as it is now", a.decideTool(store.Approved))
	route(a, store.Admin, "POST /tools/{id}/revoke", "Revoke a tool", a.decideTool(store.Revoked))
}

func (a api) decideTool(approval store.Approval) func(context.Context, *decisionRequest) (store.Tool, error) {
	return func(ctx context.Context, in *decisionRequest) (store.Tool, error) {
		d, err := in.signed(ctx)
		if err != nil {
			return store.Tool{}, err
		}
		return a.Store.DecideTool(ctx, in.ID, approval, d)
	}
}
