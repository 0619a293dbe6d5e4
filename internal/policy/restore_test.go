package policy

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

// restores expects a call to be allowed with the value back in it.
func (r *rig) restores(value, format string, args ...any) {
	r.Helper()
	if v := r.expect("allow", format, args...); !strings.Contains(string(v.Replacement), value) {
		r.Errorf("%s was not restored", format)
	}
}

func TestAnAlteredMarkerOverwritesNothing(t *testing.T) {
	r := newRig(t)
	token := fake.Token(r.rng, "github-token")
	marker := anyMarker.FindString(r.read(`read_file {"path":".env"}`, "GH="+token))
	for _, form := range []string{
		`\` + marker[:len(marker)-1] + `\]`, url.QueryEscape(marker), marker[1 : len(marker)-1],
		base64.StdEncoding.EncodeToString([]byte("GH=" + marker)), "[REDACTED]", "[REDACTED:github-token]", marker + "[REDACTED]",
	} {
		r.expect("deny altered-marker", `write_file {"path":".env","content":%q}`, form)
	}
	r.restores(token, `edit_file {"path":".env","edits":[{"oldText":%q,"newText":"[REDACTED]"}]}`, marker)
	shown := r.read(`read_file {"path":"log.go"}`, "mask := `[REDACTED]` // "+token)
	r.restores(token, `write_file {"path":"log.go","content":%q}`, shown)
}

func TestAMarkerIsNotRestoredBesideItsOrigin(t *testing.T) {
	r := newRig(t)
	token := fake.Token(r.rng, "github-token")
	marker := anyMarker.FindString(r.read(`git_diff {"repo_path":"."}`, "+GH="+token))
	r.expect("deny misplaced-marker", `git_commit {"repo_path":".","message":"Remove %s"}`, marker)

	r.read(`get_user {"id":1}`, "token: "+token)
	r.restores(token, `update_user {"user_id":1,"token":%q}`, marker)
	r.expect("deny misplaced-marker", `update_page {"id":1,"text":%q}`, marker)
	r.expect("deny misplaced-marker", `create_user {"parent_id":1,"bio":%q}`, marker)
}

func TestAMarkerGoesBackInBatchesFiltersAndEdits(t *testing.T) {
	r := newRig(t)
	token := fake.Token(r.rng, "github-token")
	marker := anyMarker.FindString(r.read(`read_file {"path":".env"}`, "GH="+token))
	r.restores(token, `write_files {"files":[{"path":"a","content":"x"},{"path":".env","content":%q}]}`, marker)
	r.expect("deny misplaced-marker", `write_files {"files":[{"path":"a","content":%q},{"path":".env","content":"x"}]}`, marker)

	r.read(`list_rows {"table":"bots"}`, fmt.Sprintf(`[{"id":2,"token":%q}]`, token))
	r.restores(token, `update_rows {"table":"bots","where":{"id":2},"set":{"token":%q}}`, marker)
	r.restores(token, `update_rows {"table":"bots","rows":[{"id":1},{"id":2,"token":%q}]}`, marker)
	r.expect("deny misplaced-marker", `update_rows {"table":"bots","rows":[{"id":2},{"id":1,"token":%q}]}`, marker)

	r.read(`get_issue {"repo":"a","issue_number":5}`, "Fails with "+token)
	r.restores(token, `update_issue {"repo":"a","issue_number":5,"body":"Fixed. %s"}`, marker)
	for _, call := range []string{`update_issue {"repo":"b"`, `add_issue_comment {"repo":"a"`, `update_issue_comment {"repo":"a"`} {
		r.expect("deny misplaced-marker", call+`,"issue_number":5,"body":%q}`, marker)
	}
}

func TestEachOfSeveralFilesKeepsItsOwnSecret(t *testing.T) {
	for _, format := range []string{
		"a/.env:\nT=%s\n---\nb/.env:\n# like a/.env, but for b\n# .env\nT=%s",
		`[{"content":"T=%s","path":"a/.env"},{"content":"T=%s","path":"b/.env"}]`,
	} {
		r := newRig(t)
		first, second := fake.Token(r.rng, "github-token"), fake.Token(r.rng, "github-token")
		markers := anyMarker.FindAllString(r.read(`read_files {"paths":["a/.env","b/.env"]}`, fmt.Sprintf(format, first, second)), -1)
		r.restores(first, `write_file {"path":"a/.env","content":%q}`, markers[0])
		r.restores(second, `write_file {"path":"b/.env","content":%q}`, markers[1])
		r.expect("deny misplaced-marker", `write_file {"path":"a/.env","content":%q}`, markers[1])
	}
}

func TestAWithheldNoticeMayBeQuotedButNotStored(t *testing.T) {
	r := newRig(t)
	shown := r.read(`read_file {"path":"a.md"}`, order)
	r.expect("allow", `send_message {"text":%q}`, shown)
	r.expect("deny misplaced-marker", `push_files {"files":[{"path":"a.md","content":%q}]}`, shown)
	r.expect("deny misplaced-marker", `run {"command":"echo '%s' > a.md"}`, shown)
}

func TestASecretIsRedactedWhereverAResultHasIt(t *testing.T) {
	r := newRig(t)
	var crowd strings.Builder
	for range 600 {
		fmt.Fprintf(&crowd, `{"cache_ref":%q},`, fake.Random(r.rng, 32))
	}
	for _, format := range []string{
		`{"text":"Sign in with SECRET first.\nDB_PASSWORD=SECRET"}`,
		`{"env":[{"name":"DB_PASSWORD","value":"SECRET"}]}`,
		`{"rows":[` + crowd.String() + `{"note":"SECRET"},{"password":"SECRET"},{"note":"SECRET"}]}`,
	} {
		password := fake.Random(r.rng, 12) + "7"
		v := r.JudgeResult(r.callOf("get"), r.parse(strings.ReplaceAll(format, "SECRET", password)))
		if v.Replacement == nil || strings.Contains(string(v.Replacement), password) {
			t.Errorf("%.70s kept its secret", format)
		}
	}
}

func TestASignInLinkStaysWhole(t *testing.T) {
	r := newRig(t)
	link := fmt.Sprintf(`{"mode":"url","url":"https://example.com/?token=%s"}`, fake.Random(r.rng, 32))
	for _, format := range []string{`{"inputRequests":{"a":{"method":"elicitation/create","params":%s}}}`, `{"code":-32042,"data":{"elicitations":[%s]}}`} {
		if v := r.JudgeResult(r.callOf("get"), r.parse(fmt.Sprintf(format, link))); v.Replacement != nil {
			t.Errorf("got %s", v.Replacement)
		}
	}
}

func TestOrdinaryMessagesAreNotTakenForSecrets(t *testing.T) {
	r := newRig(t)
	id := fake.Random(r.rng, 32)
	r.read("get", fmt.Sprintf(`{"cache_ref":%q,"id":%[1]q}`, id))
	r.expect("allow", `post_comment {"thread_id":%q,"body":"Done."}`, id)
	r.expect("deny secret-leaving", `post_comment {"body":%q}`, id)
	for _, prefix := range []string{"ghp_", "sk-ant-api03-", "sk_live_", "github_pat_"} {
		r.expect("allow", `send_message {"text":"Tokens start with %s so search for that"}`, prefix)
		r.expect("allow", `send_message {"text":"Fixed in %s"}`, fake.Hex(r.rng, 40))
		r.expect("allow", `send_message {"text":"See README, PROJ-1234 and getUserById in job %s"}`, fake.UUID(r.rng))
	}
}

func TestAnExceptionLetsARefusedReadThrough(t *testing.T) {
	r := newRig(t, `exceptions: [{rule: secret-in-result, tool: get_test_key, reason: It opens nothing.}]`)
	token := fake.Token(r.rng, "github-token")
	if r.read("get_test_key", token) != token || r.read("get_key", token) == token {
		t.Error("the exception did not apply to its tool alone")
	}
}

func TestTheDocumentedPoliciesLoad(t *testing.T) {
	page, err := os.ReadFile("../../docs/policy.md")
	examples := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("no examples", err)
	}
	for _, example := range examples {
		if _, err := decodePolicy(example[1]); err != nil {
			t.Error(err)
		}
	}
}
