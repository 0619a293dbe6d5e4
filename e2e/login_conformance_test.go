//go:build e2e

package e2e

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// unsupportedScenarios are extensions that the suite does not score.
var unsupportedScenarios = []string{"auth/enterprise-managed-authorization", "auth/dpop", "auth/dpop-nonce", "auth/wif-jwt-bearer"}

// TestAuthorizationConformance runs the official suite's client scenarios. The
// suite starts this test binary as the client, which does what a user would.
func TestAuthorizationConformance(t *testing.T) {
	suite := filepath.Join(install(t, "conformance", conformanceSuite), ".bin", "conformance")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	list, _ := command(home, suite, "list", "--client").Output()
	scenarios := slices.DeleteFunc(regexp.MustCompile(`auth/\S+`).FindAllString(string(list), -1), func(name string) bool {
		return slices.Contains(unsupportedScenarios, name)
	})
	if len(scenarios) < 29 {
		t.Fatalf("the suite lists:\n%s", list)
	}
	passed := map[string]bool{}
	for _, selection := range []string{
		"--suite auth --spec-version 2025-11-25", "--suite auth --spec-version 2026-07-28", "--suite draft", "--suite backcompat",
		"--scenario auth/client-credentials-basic", "--scenario auth/client-credentials-jwt",
	} {
		args := []string{"--require", loopbackOnly(t), suite, "client", "--timeout", "120000", "--command", self + " conformance-user " + binary}
		out, err := command(home, "node", append(args, strings.Fields(selection)...)...).CombinedOutput()
		if name, single := strings.CutPrefix(selection, "--scenario "); single {
			passed[name] = err == nil && strings.Contains(string(out), "OVERALL: PASSED")
		}
		// A warning is a SHOULD that was not met.
		for _, line := range regexp.MustCompile(`(?m)^\S+ (auth/\S+): (.*)$`).FindAllStringSubmatch(string(out), -1) {
			if passed[line[1]] = strings.HasPrefix(line[0], "✓") && strings.HasSuffix(line[2], " 0 failed"); !passed[line[1]] {
				t.Errorf("%s: %s", selection, line[0])
			}
		}
		t.Logf("%s:\n%s", selection, out)
	}
	for _, name := range scenarios {
		if !passed[name] {
			t.Errorf("%s did not pass", name)
		}
	}
}

// actAsUser calls a tool through the proxy, and signs in each time that it is
// told to, up to three times. It knows nothing of the scenario but the client
// that the suite has registered for it.
func actAsUser(url string) error {
	if !strings.HasPrefix(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "auth/") {
		return errors.New("not attempted: the scenario is not about signing in")
	}
	home, err := os.MkdirTemp(".", "user")
	if err != nil {
		return err
	}
	home, _ = filepath.Abs(home)
	var given struct {
		Name   string `json:"name"`
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		Key    string `json:"private_key_pem"`
	}
	_ = json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &given) // most scenarios give none
	args := []string{url, "--client-id", given.ID, "--client-metadata", "https://conformance-test.local/client-metadata.json"}
	if strings.Contains(given.Name, "client-credentials") {
		args = append(args, "--client-credentials")
	}
	if given.Key != "" {
		if err := os.WriteFile(filepath.Join(home, "key.pem"), []byte(given.Key), 0o600); err != nil {
			return err
		}
		args = append(args, "--client-key", "key.pem")
	}
	for logins := 0; ; logins++ {
		answers := callThroughProxy(home, url)
		switch {
		case !strings.Contains(answers, `"error"`) && strings.Contains(answers, `"content"`):
			return nil
		case !strings.Contains(answers, "guardproof login") || logins == 3:
			return fmt.Errorf("the proxy answered: %s", answers)
		}
		env := []string{"GUARDPROOF_CLIENT_SECRET=" + given.Secret}
		output, err := login(home, env, follow, args...)
		if named := regexp.MustCompile(`names the issuer "(.+?)"`).FindStringSubmatch(output); named != nil {
			output, err = login(home, env, follow, append(args, "--issuer", named[1])...)
		}
		if err != nil {
			return fmt.Errorf("login: %w: %s", err, output)
		}
	}
}

// follow stands in for the browser, as the suite's issuers ask nothing.
func follow(link string) error {
	resp, err := http.Get(link)
	if err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, resp.Body)
	return resp.Body.Close()
}

// callThroughProxy speaks the revision that the suite is testing.
func callThroughProxy(home, url string) string {
	const client = `{"name":"e2e","version":"1"}`
	revision := os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION")
	meta := `"io.modelcontextprotocol/protocolVersion":"` + revision + `","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":` + client
	var opening string
	if revision < "2026" {
		meta, opening = "", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"`+revision+`","capabilities":{},"clientInfo":`+client+`}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`
	}
	cmd := command(home, binary, "guard", "proxy", "--url", url)
	cmd.Stdin = strings.NewReader(opening + `{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"_meta":{` + meta + `}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"test-tool","arguments":{},"_meta":{` + meta + `}}}
`)
	answers, _ := cmd.CombinedOutput()
	return string(answers)
}
