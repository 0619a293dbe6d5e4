package report

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
)

// Tabular is a report that has a CSV form.
type Tabular interface {
	// Records returns the header, then the rows.
	Records() [][]string
}

func renderCSV(records [][]string) ([]byte, error) {
	for _, record := range records {
		for i, cell := range record {
			record[i] = Visible(cell)
			// A spreadsheet would run it as a formula.
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimSpace(record[i]), "=+-@") == 0 {
				record[i] = "'" + record[i]
			}
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(records)
	return out.Bytes(), err
}
