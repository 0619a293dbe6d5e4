package report

import (
	"encoding/xml"
	"maps"
	"slices"
)

// Checked is a report that has a JUnit form.
type Checked interface {
	Suites() []Suite
}

// Suite is a named group of checks.
type Suite struct {
	Name       string
	Properties map[string]string
	Checks     []Check
}

// Check passed unless one of its three reasons is set.
type Check struct {
	Name                    string
	Seconds                 float64
	Failure, Error, Skipped string
}

type (
	xmlSuite struct {
		Name       string        `xml:"name,attr"`
		Tests      int           `xml:"tests,attr"`
		Failures   int           `xml:"failures,attr"`
		Errors     int           `xml:"errors,attr"`
		Skipped    int           `xml:"skipped,attr"`
		Properties []xmlProperty `xml:"properties>property"`
		Cases      []xmlCase     `xml:"testcase"`
	}
	xmlProperty struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	}
	xmlCase struct {
		Name    string     `xml:"name,attr"`
		Class   string     `xml:"classname,attr"`
		Seconds float64    `xml:"time,attr"`
		Failure *xmlReason `xml:"failure"`
		Error   *xmlReason `xml:"error"`
		Skipped *xmlReason `xml:"skipped"`
	}
	xmlReason struct {
		Message string `xml:"message,attr"`
	}
)

func renderJUnit(suites []Suite) ([]byte, error) {
	var root struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suites  []xmlSuite `xml:"testsuite"`
	}
	for _, suite := range suites {
		s := xmlSuite{Name: Visible(suite.Name), Tests: len(suite.Checks)}
		for _, name := range slices.Sorted(maps.Keys(suite.Properties)) {
			s.Properties = append(s.Properties, xmlProperty{name, Visible(suite.Properties[name])})
		}
		for _, check := range suite.Checks {
			c := xmlCase{Name: Visible(check.Name), Class: s.Name, Seconds: check.Seconds}
			switch {
			case check.Error != "":
				c.Error, s.Errors = &xmlReason{Visible(check.Error)}, s.Errors+1
			case check.Failure != "":
				c.Failure, s.Failures = &xmlReason{Visible(check.Failure)}, s.Failures+1
			case check.Skipped != "":
				c.Skipped, s.Skipped = &xmlReason{Visible(check.Skipped)}, s.Skipped+1
			}
			s.Cases = append(s.Cases, c)
		}
		root.Suites = append(root.Suites, s)
	}
	out, err := xml.MarshalIndent(root, "", "  ")
	return append([]byte(xml.Header), append(out, '\n')...), err
}
