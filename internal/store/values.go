package store

import (
	"crypto/sha256"
	"database/sql/driver"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"
	"time"
)

// millis keeps a time as Unix milliseconds, and the zero time as 0.
type millis struct{ *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.IsZero() {
		return int64(0), nil
	}
	return m.UnixMilli(), nil
}

func (m millis) Scan(value any) error {
	if n, _ := value.(int64); n != 0 {
		*m.Time = time.UnixMilli(n).UTC()
	}
	return nil
}

// asJSON keeps what a pointer leads to as JSON.
type asJSON struct{ pointer any }

func (j asJSON) Value() (driver.Value, error) {
	encoded, err := json.Marshal(j.pointer, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(encoded), err
}

func (j asJSON) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), j.pointer)
}

// asText keeps bytes in a text column.
type asText struct{ bytes *jsontext.Value }

func (t asText) Value() (driver.Value, error) { return string(*t.bytes), nil }

func (t asText) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		*t.bytes = []byte(text)
	}
	return nil
}

// searchable is a column that holds other fields in lower case, for
// filter.containing. It is never read back.
type searchable []*string

func (s searchable) Value() (driver.Value, error) {
	var text strings.Builder
	for _, field := range s {
		text.WriteString(*field + "\n")
	}
	return clip(strings.ToLower(text.String()), 600), nil
}

func (searchable) Scan(any) error { return nil }

// maxName bounds indexed text, since PostgreSQL bounds an index's entries.
const maxName = 200

func clip(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// idOf names a thing by what makes it that thing, so that seeing it again adds no row.
func idOf(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))[:24]
}
