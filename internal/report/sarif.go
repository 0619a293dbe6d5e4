package report

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/result"
	"guardproof/internal/version"
)

// Analysis is a report that has a SARIF form.
type Analysis interface {
	Analysis() Findings
}

// Findings is what SARIF can say of a run.
type Findings struct {
	Rules    []result.Rule
	Findings []result.Finding // ignored ones included
	Gaps     []string         // what could not be checked
}

type object = map[string]any

// sarifText escapes the brackets of SARIF's links and placeholders.
func sarifText(text string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(Visible(text))}
}

func sarifLevel(s result.Severity) string {
	return [...]string{"note", "note", "warning", "error", "error"}[s]
}

func sarifLog(run Findings) object {
	var rules, results, notifications []object
	for _, rule := range run.Rules {
		rules = append(rules, object{
			"id":                   rule.ID,
			"shortDescription":     sarifText(rule.Summary),
			"fullDescription":      sarifText(rule.Why),
			"help":                 sarifText(rule.Remedy),
			"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
			"properties": object{
				"tags":              append([]string{"security", string(rule.Category)}, owaspTags(rule.OWASP)...),
				"security-severity": [...]string{"0.0", "3.0", "5.5", "8.0", "9.5"}[rule.Severity],
			},
		})
	}
	for _, f := range run.Findings {
		r := sarifResult(f)
		r["ruleIndex"] = slices.IndexFunc(run.Rules, func(rule result.Rule) bool { return rule.ID == f.RuleID })
		results = append(results, r)
	}
	for _, gap := range run.Gaps {
		notifications = append(notifications, object{"level": "error", "message": sarifText(gap)})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":             object{"driver": object{"name": "guardproof", "version": version.Number, "language": "en-US", "rules": rules}},
			"language":         "en-US",
			"newlineSequences": []string{"\r\n", "\n"},
			"results":          results,
			"invocations":      []object{{"executionSuccessful": len(run.Gaps) == 0, "toolExecutionNotifications": notifications}},
		}},
	}
}

func owaspTags(ids []string) (tags []string) {
	for _, id := range ids {
		tags = append(tags, "OWASP-"+id)
	}
	return tags
}

func sarifResult(f result.Finding) object {
	location := object{"logicalLocations": []object{{"name": cmp.Or(f.ToolName, f.ServerName), "fullyQualifiedName": Place(f)}}}
	if f.File != "" {
		location["physicalLocation"] = object{
			"artifactLocation": object{"uri": fileURI(f.File)},
			"region":           object{"startLine": max(f.Line, 1)},
		}
	}
	r := object{
		"ruleId":              f.RuleID,
		"level":               sarifLevel(f.Severity),
		"message":             sarifText(Place(f) + ": " + f.Summary + ": " + f.Evidence),
		"locations":           []object{location},
		"partialFingerprints": object{"guardproof/v1": f.ID},
		"properties":          object{"severity": f.Severity, "tags": owaspTags(f.OWASP)},
	}
	if f.IgnoreReason != "" {
		r["suppressions"] = []object{{"kind": "external", "justification": f.IgnoreReason}}
	}
	return r
}

// fileURI keeps a relative path relative, which is how code scanning finds it
// in the repository.
func fileURI(path string) string {
	u := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}
