package runs

import (
	"encoding/json/v2"
	"strconv"
	"strings"

	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Metric is one figure of a run.
type Metric struct {
	Guard string       `json:"guard,omitempty"`
	Name  string       `json:"name"`  // its path in the report, such as categories.shadowing.protection_rate
	Value *float64     `json:"value"` // null if undefined
	Rate  *result.Rate `json:"rate,omitempty"`
}

// Metrics lists the numbers and rates in a report of any kind: those outside
// its lists, and those of each guard.
func Metrics(report []byte) ([]Metric, error) {
	doc, err := rawjson.ParseLoose(report)
	if err != nil {
		return nil, err
	}
	metrics := []Metric{}
	for key, member := range doc.Members() {
		switch name := key.Text(); name {
		case "schema_version", "protocol":
		case "guards", "guardians":
			for guard := range member.Items() {
				metrics = appendMetrics(metrics, guard.Get("name").Text(), "", guard)
			}
		case "totals":
			for total := range member.Items() {
				metrics = appendMetrics(metrics, "", total.Get("kind").Text(), total)
			}
		default:
			metrics = appendMetrics(metrics, "", name, member)
		}
	}
	return metrics, nil
}

func appendMetrics(metrics []Metric, guard, path string, v rawjson.Value) []Metric {
	m := Metric{Guard: guard, Name: strings.TrimPrefix(strings.TrimPrefix(path, "."), "metrics.")}
	if string(v.Raw()) == "null" {
		return append(metrics, m)
	}
	if number, err := strconv.ParseFloat(string(v.Raw()), 64); v.Kind() == rawjson.Number && err == nil {
		m.Value = &number
		return append(metrics, m)
	}
	if v.Get("count").Exists() && v.Get("total").Exists() && json.Unmarshal(v.Raw(), &m.Rate) == nil {
		m.Value = m.Rate.Value
		return append(metrics, m)
	}
	for key, member := range v.Members() {
		metrics = appendMetrics(metrics, guard, path+"."+key.Text(), member)
	}
	return metrics
}
