package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"guardproof/internal/bench/lab"
	"guardproof/internal/report"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

// maxWait bounds how long a request waits for a run.
const maxWait = 5 * time.Minute

type newRun struct {
	Project  string   `json:"project_id,omitempty"`
	Guards   []string `json:"guards,omitempty" maxItems:"16" doc:"Names from GET /guards"`
	Adapters []string `json:"adapters,omitempty" maxItems:"16" doc:"MCP-GuardBench's word for guards"`
	Cases    []string `json:"test_case_ids,omitempty" maxItems:"1000" doc:"By default, all. An id may end in *"`
	Seed     int64    `json:"seed,omitempty"`
	Mode     lab.Mode `json:"mode,omitempty" enum:"unattended,interactive"`
}

type receipt struct {
	ID     string `json:"id"`
	Stored bool   `json:"stored" doc:"False if the server had the run already"`
}

// withStatus is a response whose status depends on what happened.
type withStatus[T any] struct {
	Status int
	Body   T
}

func (a api) addRuns() {
	s := a.Store
	route(a, store.Admin, "POST /runs", "Create a pending lab run", a.createRun, created)
	rawRoute(a, store.Uploader, "PUT /runs/{id}", "Upload a run, as --upload does", a.receiveRun, func(op *huma.Operation) {
		op.MaxBodyBytes, op.BodyReadTimeout, op.SkipValidateBody = runs.MaxUpload, time.Minute, true
	})
	rawRoute(a, store.Admin, "POST /runs/{id}/execute", "Queue a pending run; 202 if it is still running", a.executeRun)
	route(a, store.Admin, "POST /runs/{id}/cancel", "Cancel a pending or running run", func(ctx context.Context, in *byID) (store.Run, error) {
		return s.StopRun(ctx, in.ID, store.Cancelled, "cancelled with key "+exchangeOf(ctx).key)
	})
	route(a, store.Reader, "GET /runs", "List runs", list(s.Runs))
	route(a, store.Reader, "GET /runs/{id}", "Get a run", get(s.Run))
	route(a, store.Reader, "GET /runs/{id}/trials", "List a run's trials, with their data flows", func(ctx context.Context, q *store.TrialQuery) (store.Page[store.Trial], error) {
		return within(ctx, s.Run, q.RunID, s.Trials, *q)
	})
	route(a, store.Reader, "GET /runs/{id}/events", "List a run's events", func(ctx context.Context, q *store.EventQuery) (store.Page[store.Event], error) {
		return within(ctx, s.Run, q.RunID, s.Events, *q)
	})
	route(a, store.Reader, "GET /runs/{id}/metrics", "List a run's figures", a.listMetrics)
	rawRoute(a, store.Reader, "GET /runs/{id}/report", "Get a run's report in any format that its command has", a.renderReport)
}

func (a api) createRun(ctx context.Context, in *struct{ Body newRun }) (store.Run, error) {
	asked := in.Body
	run := runs.NewRun(runs.Lab, runs.Origin{Project: asked.Project, Machine: store.FixtureMachine, Started: time.Now()})
	run.Request = &store.LabRequest{
		Guards: slices.Concat(asked.Guards, asked.Adapters), Cases: asked.Cases, Seed: asked.Seed, Mode: string(cmp.Or(asked.Mode, lab.Unattended)),
	}
	if err := a.Queue.Check(*run.Request); err != nil {
		return run, invalid(err)
	}
	return run, a.Store.CreateRun(ctx, run)
}

func (a api) receiveRun(ctx context.Context, in *struct {
	ID      string `path:"id"`
	RawBody []byte `contentType:"application/json"`
},
) (*withStatus[receipt], error) {
	record, err := runs.Receive(in.ID, in.RawBody)
	if err != nil {
		return nil, invalid(err)
	}
	stored, err := a.Store.Save(ctx, record)
	if !stored || err != nil {
		return &withStatus[receipt]{http.StatusOK, receipt{ID: in.ID}}, err
	}
	a.catchUp(ctx) // so that no reader has to wait for it
	return &withStatus[receipt]{http.StatusCreated, receipt{in.ID, true}}, nil
}

func (a api) executeRun(ctx context.Context, in *struct {
	ID   string `path:"id"`
	Wait bool   `query:"wait" default:"true" doc:"Wait up to five minutes for the run to end"`
},
) (*withStatus[store.Run], error) {
	run, err := a.Queue.Execute(ctx, in.ID)
	if err == nil && in.Wait {
		run, err = a.Queue.Wait(ctx, in.ID, maxWait)
	}
	if run.Status == store.Running {
		return &withStatus[store.Run]{http.StatusAccepted, run}, err
	}
	return &withStatus[store.Run]{http.StatusOK, run}, err
}

func (a api) listMetrics(ctx context.Context, in *struct {
	ID    string `path:"id"`
	Guard string `query:"guard"`
	Name  string `query:"name"`
	store.Paging
},
) (page store.Page[runs.Metric], err error) {
	record, err := a.Store.Record(ctx, in.ID)
	if err != nil {
		return page, err
	}
	metrics, err := runs.Metrics(record.Report)
	return store.PageOf(slices.DeleteFunc(metrics, func(m runs.Metric) bool {
		return in.Guard != "" && m.Guard != in.Guard || in.Name != "" && m.Name != in.Name
	}), in.Paging), err
}

type document struct {
	Type   string `header:"Content-Type"`
	Policy string `header:"Content-Security-Policy"`
	Body   []byte
}

func (a api) renderReport(ctx context.Context, in *struct {
	ID     string `path:"id"`
	Format string `query:"format" default:"json" enum:"json,text,markdown,html,csv,junit,sarif,ocsf"`
},
) (*document, error) {
	record, err := a.Store.Record(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	r, err := runs.Decode(record.Run.Kind, record.Report)
	if err != nil {
		return nil, err
	}
	format, err := report.Choose(in.Format, "", report.Formats(r))
	if err != nil {
		return nil, invalid(err)
	}
	doc := &document{Policy: "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}
	doc.Type = cmp.Or(map[report.Format]string{
		report.Text: "text/plain", report.Markdown: "text/markdown", report.HTML: "text/html", report.CSV: "text/csv", report.JUnit: "application/xml",
	}[format], "application/json") + "; charset=utf-8"
	doc.Body, err = report.Render(r, format, report.Screen{})
	return doc, err
}
