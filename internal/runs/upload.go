package runs

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"
	"uuid"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

// Limits on an upload.
const (
	MaxUpload     = 64 << 20
	uploadTimeout = time.Minute
)

// KeyHeader carries an API key.
const KeyHeader = "X-API-Key"

// Send gives a run to the server at base. Sending it again changes nothing.
func Send(ctx context.Context, base *url.URL, key string, record store.Record) error {
	switch {
	case key == "":
		return errors.New("GUARDPROOF_API_KEY is not set")
	case base.Scheme != "https" && !mcp.IsLoopback(base.Hostname()):
		return errors.New("the key would cross the network unencrypted; use an https address")
	}
	body, err := json.Marshal(record, looseJSON())
	if err != nil {
		return err
	}
	if len(body) > MaxUpload {
		return fmt.Errorf("it is larger than the limit of %d MiB", MaxUpload>>20)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, base.JoinPath("runs", record.Run.ID).String(), bytes.NewReader(body))
	if err != nil {
		return mcp.WithoutURL(err)
	}
	request.Header.Set(KeyHeader, key)
	request.Header.Set("Content-Type", "application/json")
	// A redirect would carry the key to another address.
	client := http.Client{Timeout: uploadTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return mcp.WithoutURL(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	answer, _ := rawjson.ParseLoose(text)
	switch detail := answer.Get("detail").Text(); {
	case response.StatusCode/100 == 2 && answer.Get("id").Text() == record.Run.ID:
		return nil
	case detail != "":
		return fmt.Errorf("the server answered %d: %.300s", response.StatusCode, detail)
	}
	return fmt.Errorf("the server answered %d, and not as guardproof serve does", response.StatusCode)
}

// Receive checks what Send sent for the run with this id, and redacts it
// again, since any holder of a key can send anything.
func Receive(id string, body []byte) (store.Record, error) {
	var sent store.Record
	if err := json.Unmarshal(body, &sent, looseJSON()); err != nil {
		return sent, err
	}
	run := sent.Run
	if parsed, err := uuid.Parse(id); err != nil || parsed.String() != id || run.ID != id {
		return sent, errors.New("the run's id must be a UUID in lower case, the same in the path and the body")
	}
	if err := errors.Join(CheckName("project", run.Project), CheckName("machine", run.Machine)); err != nil {
		return sent, err
	}
	// A run from the future would stay its servers' latest, and hide every real one.
	if run.Started.Unix() <= 0 || time.Until(run.Started) > time.Hour {
		return sent, errors.New("started_at is missing or more than an hour ahead of the server's clock")
	}
	doc, err := rawjson.ParseLoose(sent.Report)
	if err != nil {
		return sent, fmt.Errorf("the report: %w", err)
	}
	if string(doc.Get("schema_version").Raw()) != fmt.Sprint(result.SchemaVersion) {
		return sent, fmt.Errorf("this server reads reports of schema_version %d", result.SchemaVersion)
	}
	record := store.Record{Report: redact(doc)}
	if definitions, err := rawjson.ParseLoose(sent.Definitions); err == nil {
		record.Definitions = redact(definitions)
	}
	r, err := Decode(doc.Get("kind").Text(), record.Report)
	if err == nil {
		err = canBeShown(r)
	}
	if err != nil {
		return sent, err
	}
	run.Request, run.Version, run.Started = nil, fmt.Sprintf("%.100s", secrets.Redact(run.Version)), run.Started.UTC().Truncate(time.Millisecond)
	if record.Run = described(run, doc, r); !slices.Contains([]result.Outcome{result.OK, result.Failed, result.Incomplete}, record.Run.Outcome) {
		return sent, errors.New("the report's outcome must be ok, failed or incomplete")
	}
	_, err = Rows(record)
	return record, err
}

// canBeShown lays a report out. The views trust a report's parts to agree, as
// they do in one that a command made.
func canBeShown(r Report) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the parts of the report do not agree with each other")
		}
	}()
	r.Headline()
	r.Document()
	for _, format := range report.Formats(r) {
		if !slices.Contains([]report.Format{report.Text, report.JSON, report.Markdown, report.HTML}, format) && err == nil {
			_, err = report.Render(r, format, report.Screen{})
		}
	}
	return err
}
