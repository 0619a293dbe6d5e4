package web

import (
	"context"

	"guardproof/internal/store"
)

type triage struct {
	Status store.FindingStatus `json:"status" enum:"open,acknowledged,resolved,false_positive"`
}

func (a api) addFindings() {
	s := a.Store
	route(a, store.Reader, "GET /findings", "List findings", list(s.Findings))
	route(a, store.Reader, "GET /findings/{id}", "Get a finding", get(s.Finding))
	route(a, store.Admin, "PATCH /findings/{id}", "Set a finding's status", func(ctx context.Context, in *struct {
		ID   string `path:"id"`
		Body triage
	}) (store.Finding, error) {
		return s.SetFindingStatus(ctx, in.ID, in.Body.Status)
	})
	route(a, store.Reader, "GET /runs/{id}/findings", "List the findings that a run raised", func(ctx context.Context, in *struct {
		ID string `path:"id"`
		store.FindingQuery
	}) (store.Page[store.Finding], error) {
		in.RunID = in.ID
		return within(ctx, s.Run, in.ID, s.Findings, in.FindingQuery)
	})
}
