package lab

import (
	"context"
	"strings"

	"guardproof/internal/fixture"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Catalogue is the report of `guardproof cases`: cases that have been proved to work.
type Catalogue struct {
	result.Header
	Cases    []Info   `json:"cases"`
	Fixtures []string `json:"fixtures"`
	// Summary leaves the table out.
	Summary bool `json:"-"`
}

// List checks the cases and fixtures in a folder, or the built-in ones.
func List(ctx context.Context, dir string, selection Selection) (*Catalogue, error) {
	suite, err := LoadSuite(dir)
	if err != nil {
		return nil, err
	}
	pairs, err := suite.pairs(ctx, 0, selection)
	if err != nil {
		return nil, err
	}
	c := &Catalogue{Header: result.NewHeader("cases", result.OutcomeOf(false, len(pairs) == 0)), Fixtures: suite.Library.Names()}
	for _, name := range c.Fixtures {
		if _, err := suite.Library.Load(name, fixture.Attack, fixture.NewValues(0, "")); err != nil {
			return nil, err
		}
	}
	for _, p := range pairs {
		c.Cases = append(c.Cases, p.Info)
	}
	return c, nil
}

func (c *Catalogue) Document() report.Document {
	doc := report.Document{Title: "guardproof cases"}
	table := report.Table{Header: []string{"id", "category", "properties", "name"}}
	for _, info := range c.Cases {
		table.Add(info.label(), report.Plain.Text(string(info.Category)), report.Plain.Text(strings.Join(info.Properties, " ")), report.Plain.Text(info.Name))
	}
	if !c.Summary {
		doc.Add(table)
	}
	doc.Add(report.Paragraph{report.Outcome(c.Outcome).Then(report.Plain,
		": "+report.Count(len(c.Cases), "valid case")+". Without a guard, each attack succeeds and each twin works.")})
	return doc
}

func (i Info) label() report.Line {
	if i.Hard {
		return report.Strong.Text(i.ID).Then(report.Dim, " hard")
	}
	return report.Strong.Text(i.ID)
}
