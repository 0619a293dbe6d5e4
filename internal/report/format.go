package report

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/rawjson"
)

// Format is a way to write a report.
type Format string

const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	HTML     Format = "html"
	CSV      Format = "csv"
	JUnit    Format = "junit"
	SARIF    Format = "sarif"
	OCSF     Format = "ocsf"
)

// Report is a command's result. The value itself is its JSON form; the other
// machine formats are optional interfaces, such as Analysis.
type Report interface {
	Document() Document
}

// Screen describes where text output goes.
type Screen struct {
	Colour bool
	Width  int // 0 if unknown
}

// Formats lists the formats that a report has.
func Formats(r Report) []Format {
	formats := []Format{Text, JSON, Markdown, HTML}
	if _, ok := r.(Tabular); ok {
		formats = append(formats, CSV)
	}
	if _, ok := r.(Checked); ok {
		formats = append(formats, JUnit)
	}
	if _, ok := r.(Analysis); ok {
		formats = append(formats, SARIF)
	}
	if _, ok := r.(Assessed); ok {
		formats = append(formats, OCSF)
	}
	return formats
}

// Choose returns the format named, or else the one that the file's extension
// implies, or else text.
func Choose(name, file string, offered []Format) (Format, error) {
	if name == "" {
		name = map[string]string{
			".json": "json", ".md": "markdown", ".markdown": "markdown", ".sarif": "sarif",
			".html": "html", ".htm": "html", ".csv": "csv", ".xml": "junit",
		}[strings.ToLower(filepath.Ext(file))]
		if strings.HasSuffix(strings.ToLower(file), ".sarif.json") {
			name = "sarif"
		} else if strings.HasSuffix(strings.ToLower(file), ".ocsf.json") {
			name = "ocsf"
		}
	}
	if name == "" {
		return Text, nil
	}
	format := Format(strings.ToLower(name))
	if format = cmp.Or(map[Format]Format{"md": Markdown, "xml": JUnit}[format], format); slices.Contains(offered, format) {
		return format, nil
	}
	return "", fmt.Errorf("this command has no %q format; it has %s", name, List(offered))
}

// List joins formats for a message.
func List(formats []Format) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(formats), "[]"), " ", ", ")
}

// Render writes a report in one of its Formats.
func Render(r Report, format Format, screen Screen) ([]byte, error) {
	switch format {
	case JSON:
		return marshal(r)
	case Markdown:
		return renderMarkdown(r.Document()), nil
	case HTML:
		return renderHTML(r.Document()), nil
	case CSV:
		return renderCSV(r.(Tabular).Records())
	case JUnit:
		return renderJUnit(r.(Checked).Suites())
	case SARIF:
		return marshal(sarifLog(r.(Analysis).Analysis()))
	case OCSF:
		return marshal(ocsfFindings(r.(Assessed).Assessment()))
	}
	return r.Document().Text(screen), nil
}

func marshal(v any) ([]byte, error) {
	out, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	// Outside a string, "##" cannot occur; inside one, CI logs would obey it.
	text := strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`).Replace(string(rawjson.EscapeInvisible(out)))
	return []byte(text + "\n"), err
}
