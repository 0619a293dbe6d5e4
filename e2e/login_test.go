//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"guardproof/internal/mcptest"
)

// login runs the command, and gives visit the link that it prints.
func login(home string, env []string, visit func(link string) error, args ...string) (output string, err error) {
	cmd := command(home, binary, append([]string{"login", "--no-browser", "--no-keyring", "--timeout", "40"}, args...)...)
	cmd.Env = append(cmd.Env, env...)
	pipe, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", err
	}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		if output += lines.Text() + "\n"; strings.HasPrefix(lines.Text(), "http") {
			if err := visit(lines.Text()); err != nil {
				output += err.Error() + "\n"
				_ = cmd.Process.Kill()
			}
		}
	}
	return output, cmd.Wait()
}

// serveAccount runs a server of the official SDK that needs a sign-in, and that
// repeats the token which it was given.
func serveAccount(t *testing.T, issuer *mcptest.Issuer) string {
	server := sdk.NewServer(&sdk.Implementation{Name: "account", Version: "1"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "whoami", Description: "Names the user."},
		func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "You are Ada, known by $TOKEN"}}}, nil, nil
		})
	site := httptest.NewServer(issuer.Protect(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)))
	t.Cleanup(site.Close)
	return site.URL + "/mcp"
}

func TestSignInInspectProxyAndOutliveTheToken(t *testing.T) {
	home, issuer := t.TempDir(), mcptest.NewIssuer(t.Cleanup)
	issuer.Consent, issuer.Lifetime = true, 6*time.Second
	config := filepath.Join(home, ".cursor", "mcp.json")
	write(t, config, fmt.Sprintf(`{"mcpServers": {"account": {"url": %q, "auth": {"CLIENT_ID": "the-editor"}}}}`, serveAccount(t, issuer)))
	var shown bytes.Buffer // all that a user or a model sees
	var report struct {
		Servers []struct {
			Hint      string
			ToolCount int `json:"tool_count"`
		}
	}
	guardproof(t, home, 3, &report, "inspect", "--json")
	if !strings.Contains(report.Servers[0].Hint, "guardproof login account") {
		t.Fatalf("the hint is %q", report.Servers[0].Hint)
	}
	guardproof(t, home, 3, nil, "guard", "install", "--no-hooks", "--yes")

	browser := newBrowser(t)
	output, err := login(home, nil, func(link string) error {
		return chromedp.Do(browser, chromedp.Navigate(link), chromedp.Click(chromedp.CSS("#allow")), chromedp.WaitVisible(chromedp.CSS("#done")))
	}, "account")
	if shown.WriteString(output); err != nil {
		t.Fatalf("login: %v\n%s", err, output)
	}
	if shown.Write(guardproof(t, home, 0, &report, "inspect", "--json", "--update-pins")); report.Servers[0].ToolCount != 1 {
		t.Fatalf("inspect found %+v", report.Servers)
	}

	// Three clients start the server as its config now says, and one shares it over HTTP.
	shown.Write(guardproof(t, home, 0, nil, "guard", "install", "--no-hooks", "--yes"))
	var installed struct {
		Servers map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
		} `json:"mcpServers"`
	}
	if text, _ := os.ReadFile(config); json.Unmarshal(text, &installed) != nil || installed.Servers["account"].Command == "" {
		t.Fatalf("the config is %s", text)
	}
	var sessions []*sdk.ClientSession
	for entry := installed.Servers["account"]; len(sessions) < 3; {
		sessions = append(sessions, connect(t, home, false, append([]string{entry.Command}, entry.Args...)...))
	}
	address := freeAddress(t)
	serve(t, command(home, binary, append(installed.Servers["account"].Args, "--listen", address)...), address)
	overHTTP, err := sdk.NewClient(&sdk.Implementation{Name: "e2e"}, nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: "http://" + address + "/mcp"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer overHTTP.Close()
	sessions = append(sessions, overHTTP)
	callAll := func() {
		var wg sync.WaitGroup
		for _, session := range sessions {
			wg.Go(func() {
				result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "whoami"})
				if err != nil {
					t.Error(err)
				} else if text := textOf(result); !strings.HasPrefix(text, "You are Ada, known by [REDACTED:") || strings.Contains(text, issuer.Prefix) {
					t.Errorf("the client got %q", text)
				}
			})
		}
		wg.Wait()
	}
	callAll()
	time.Sleep(issuer.Lifetime)
	before := issuer.Granted("refresh_token")
	if callAll(); issuer.Granted("refresh_token") != before+1 {
		t.Errorf("four proxies renewed an expired token %d times", issuer.Granted("refresh_token")-before)
	}
	issuer.Revoke("access")
	callAll()

	shown.Write(guardproof(t, home, 0, nil, "guard", "log", "--json"))
	if strings.Contains(shown.String(), issuer.Prefix) {
		t.Errorf("a token was shown:\n%s", &shown)
	}
	if holders := filesHolding(t, home, issuer.Prefix); len(holders) != 1 || filepath.Base(filepath.Dir(holders[0])) != "logins" {
		t.Errorf("tokens are in %v", holders)
	}

	guardproof(t, home, 0, nil, "logout", "account")
	if _, err := sessions[0].CallTool(t.Context(), &sdk.CallToolParams{Name: "whoami"}); err == nil || !strings.Contains(err.Error(), "guardproof login") {
		t.Errorf("a call after logout gave: %v", err)
	}
	if holders := filesHolding(t, home, issuer.Prefix); holders != nil {
		t.Errorf("tokens are still in %v", holders)
	}
}

func filesHolding(t *testing.T, dir, text string) (paths []string) {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}
