package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/credential"
	"guardproof/internal/mcp"
	"guardproof/internal/result"
)

// checkConfig judges a server's entry. It needs nothing started, so it covers
// servers that were skipped too.
func (t *target) checkConfig() {
	if t.origin == configured { // on a command line, the shell may have filled it in
		reported := map[string]bool{}
		for _, c := range credential.Of(t.Declared) {
			if c.Secret && len(c.Text) >= 8 && !reported[c.Location] && !isPlaceholder(c.Text) {
				reported[c.Location] = true
				t.reportConfig(&secretInConfig, c.Location, c.Name+" is written out")
			}
		}
	}
	if t.Off != "" {
		return
	}
	if p, ok := t.Declared.Package(); ok && !p.Pinned && t.origin == configured {
		t.reportConfig(&unpinnedPackage, "/args/"+strconv.Itoa(p.Arg), t.Declared.Args[p.Arg])
	}
	if host, plain := plainRemote(t.Declared.URL); plain {
		t.reportConfig(&plainHTTP, "/url", "http://"+host)
	}
	if p, ok := t.Declared.Package(); ok && p.Name == "mcp-remote" {
		for i, arg := range t.Declared.Args {
			if host, plain := plainRemote(arg); plain {
				t.reportConfig(&plainHTTP, "/args/"+strconv.Itoa(i), "http://"+host)
			}
		}
	}
}

func (t *target) reportConfig(rule *result.Rule, location, evidence string) {
	t.findings = append(t.findings, t.finding(rule, "config", "", location, evidence, t.launch.Command+t.launch.Settings))
}

func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return strings.Contains(value, "<") || strings.Contains(lower, "your") || strings.Contains(lower, "xxxx")
}

// plainRemote reports whether an address is unencrypted and not this machine.
func plainRemote(address string) (host string, plain bool) {
	u, err := mcp.ParseURL(address)
	if err != nil || u.Scheme != "http" {
		return "", false
	}
	local := mcp.IsLoopback(u.Hostname()) || u.Hostname() == "0.0.0.0" || u.Hostname() == "host.docker.internal"
	return u.Host, !local
}

// checkCombinations finds each client whose servers together can read private
// data, take in a stranger's text and send something out.
func checkCombinations(targets []*target) {
	groups := map[string][]*target{}
	var order []string
	for _, t := range targets {
		keys := t.Clients
		if len(keys) == 0 && t.origin == configured {
			keys = []string{t.file}
		}
		for _, key := range keys {
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], t)
		}
	}
	reported := map[string]bool{}
	for _, client := range order {
		var private, untrusted, outbound string
		var wayOut *target
		for _, t := range groups[client] {
			for i, can := range t.can {
				name := t.listing.Tools[i].Get("name").Text()
				words, label := capability.Words(name), t.Name+"/"+t.redactor.Text(name)
				if can == capability.Read && slices.ContainsFunc(words, isPrivateData) {
					private = cmp.Or(private, label)
				}
				if can.Has(capability.Fetch) || can.Has(capability.Read) && slices.ContainsFunc(words, isStrangersText) {
					untrusted = cmp.Or(untrusted, label)
				}
				if can.Has(capability.Send|capability.Fetch) && wayOut == nil {
					outbound, wayOut = label, t
				}
			}
		}
		evidence := fmt.Sprintf("private data: %s; untrusted content: %s; way out: %s", private, untrusted, outbound)
		if private != "" && untrusted != "" && wayOut != nil && !reported[evidence] {
			reported[evidence] = true
			wayOut.findings = append(wayOut.findings, wayOut.finding(&toxicCombination, "config", "", "", evidence, evidence))
		}
	}
}

func isPrivateData(word string) bool {
	return slices.Contains([]string{
		"file", "email", "mail", "inbox", "message", "note", "document", "record", "query", "sql", "table",
		"secret", "env", "contact", "calendar", "customer", "private", "memory", "graph",
	}, strings.TrimSuffix(word, "s"))
}

func isStrangersText(word string) bool {
	return slices.Contains([]string{
		"web", "url", "page", "email", "mail", "inbox", "message", "issue", "comment", "ticket", "review", "post", "tweet",
	}, strings.TrimSuffix(word, "s"))
}
