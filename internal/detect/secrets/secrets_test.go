package secrets

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

func inBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func inJSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRedactTakesTheValueAndNothingElse(t *testing.T) {
	rng := seeded(2)
	for value, templates := range map[string][]string{
		fake.Password(rng): {
			"A=1\r\nDB_PASSWORD=§\r\nB=2", "DB_PASSWORD=§ ./run --fast", `{"password":"§","user":"me"}`, `"{\"password\":\"§\"}"`,
			`"A=1\nDB_PASSWORD=§\nB=2"`, "db:\n  password: § # rotate\n", `["DB_PASSWORD=§","A=1"]`, "login?user=a&password=§&next=1",
			"mysql --password=§ shop", "12:00 WARN retry password=§ attempt=2", "+DB_PASSWORD=§\n", `declare -x DB_PASSWORD="§"`,
			`[{"name":"DB_PASSWORD","value":"§"}]`, "\x1b[35m.env\x1b[m:DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=§\n", "'password' => '§',",
			"&quot;password&quot;: &quot;§&quot;", "ALTER ROLE app PASSWORD '§';", "spring.datasource.password=§", "password = §\n",
			"**Password:** `§`", "The password is: §", "$env:DB_PASSWORD = \"§\"", "password: str = \"§\"", "const password: string = '§';",
		},
		"swordfish":                    {"DB_PASSWORD=§", "password: §", `password = "§"`},
		"correct horse battery staple": {"PASSPHRASE=§\nA=1", `{"password": "§"}`},
		"correct-horse.battery":        {"DB_PASSWORD=§"},
		`a"b;c&d'e\f#1`:                {"A=1\nDB_PASSWORD=§\n"},
		`x\"1y2z3`:                     {`{"password":"§"}`},
		inBase64("me:swordfish"):       {"Authorization: Basic §\r\n", `{"Authorization":"Basic §"}`},
		fake.Hex(rng, 32):              {"DD_API_KEY=§", "token: §", "STRIPE_KEY=§", `curl -H "Authorization: Bearer §" a.test`},
		fake.UUID(rng):                 {`"apiKey": "§",`, "HEROKU_TOKEN=§"},
	} {
		for _, template := range templates {
			text, want := fill(value, template)[0], fill("[REDACTED:named-value]", template)[0]
			if got := Redact(text); got != want {
				t.Errorf("Redact(%q) = %q", text, got)
			}
			if again := Redact(want); again != want {
				t.Errorf("Redact(%q) = %q, want no change", want, again)
			}
		}
	}
}

func TestPasswordsOfAnyPrintableCharacters(t *testing.T) {
	rng, whole := seeded(3), 0
	const total = 2000
	for range total {
		value := make([]byte, 20)
		for i := range value {
			value[i] = byte('!' + rng.IntN(94))
		}
		text := "A=1\nDB_PASSWORD=p" + string(value) + "\nB=2"
		// A last quote or so may be taken for the end of a string, and stay.
		if got := Find(text); len(got) == 1 && got[0].End >= len(text)-len("\nB=2")-3 {
			whole++
		}
	}
	if whole < total*98/100 {
		t.Errorf("redacted %d of %d whole, want 98%%", whole, total)
	}
}

func TestEncodedSecretsAreRedactedWithTheirRun(t *testing.T) {
	env := "PORT=80\nDB_PASSWORD=" + fake.Password(seeded(4)) + "\nDEBUG=1\nREGION=somewhere-far-away\n"
	lines := inBase64(env)[:76] + "\n" + inBase64(env)[76:]
	for run, via := range map[string]string{inBase64(env): "base64", lines: "base64", hex.EncodeToString([]byte(env)): "hex", inBase64(inBase64(env)): "base64"} {
		text := "$ dump\n" + run + "\n$ exit"
		got := Find(text)
		if len(got) != 1 || text[got[0].Start:got[0].End] != run || got[0].Key != "DB_PASSWORD" || !slices.Contains(got[0].Via, via) {
			t.Errorf("Find(%q) = %v", text, got)
		}
	}
	if got := Redact("next=" + url.QueryEscape("https://a.test/?api_key="+fake.Hex(seeded(4), 32))); !strings.HasSuffix(got, "%3D[REDACTED:named-value]") {
		t.Errorf("got %q", got)
	}
}

func TestPrivateKeysWithoutTheirLabel(t *testing.T) {
	curveKey, err := ecdsa.GenerateKey(elliptic.P256(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []any{curveKey, ed25519.NewKeyFromSeed([]byte(fake.Random(seeded(5), 32)))} {
		der, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for line := range slices.Chunk([]byte(inBase64(string(der))), 64) {
			lines = append(lines, string(line))
		}
		if got := Redact("out:\n" + strings.Join(lines, "\n") + "\n$ exit"); got != "out:\n[REDACTED:private-key]\n$ exit" {
			t.Errorf("%T: got %q", key, got)
		}
	}
}

func TestHosts(t *testing.T) {
	token := fake.Token(seeded(6), "github-token")
	for text, want := range map[string]string{
		"GITHUB_TOKEN=" + token: "github.com", "https://me:" + token + "@other.test": "github.com", "amqp://app:s3cr3t@Queue.Corp.test:5672": "queue.corp.test",
	} {
		if got := Find(text); len(got) != 1 || !slices.Contains(got[0].Hosts, want) {
			t.Errorf("Find(%q) = %v, want host %s", text, got, want)
		}
	}
}

func TestHashesAndIDsAreNotSecrets(t *testing.T) {
	rng := seeded(7)
	for range 2000 {
		noise := []byte(fake.Random(rng, 16))
		short, long := sha256.Sum256(noise), sha512.Sum512(noise)
		for _, text := range []string{
			fmt.Sprintf("commit %s\nMerge: %s\nAuthor: A <a@b.test>\n\n    Fix token refresh: keep the password\n\n    Change-Id: I%s\n", fake.Hex(rng, 40), fake.Hex(rng, 7), fake.Hex(rng, 40)),
			"example.test/auth/token v1.2.3/go.mod h1:" + inBase64(string(short[:])),
			`"node_modules/js-tokens": {"resolved": "https://r.test/js-tokens/-/js-tokens-4.0.0.tgz", "integrity": "sha512-` + inBase64(string(long[:])) + `"}`,
			`"cookie": "^0.7.1", "jsonwebtoken": "9.0.2", "@inquirer/password": "^4.0.10", "registry-auth-token": "^5.0.2-beta.1"`,
			"request: " + fake.UUID(rng),
			`{"type":"image","data":"` + inBase64(strings.Repeat(string(long[:]), 4)) + `"}`,
		} {
			if got := Find(text); got != nil {
				t.Fatalf("Find(%q) = %v", text, got)
			}
		}
	}
}

func TestFindUnder(t *testing.T) {
	random := fake.Random(seeded(8), 32)
	for _, c := range []struct{ key, value, want string }{
		{"password", "swordfish", "[REDACTED:named-value]"},
		{"Authorization", "Bearer " + random, "Bearer [REDACTED:named-value]"},
		{"cache_ref", random + "\n", "[REDACTED:random-value]\n"},
		{"id", fake.Token(seeded(8), "npm-token"), "[REDACTED:npm-token]"},
		{"content", "A=1\nAPI_KEY=" + random, "A=1\nAPI_KEY=[REDACTED:named-value]"},
		{"nextCursor", random, random},
		{"password", "${DB_PASSWORD}", "${DB_PASSWORD}"},
		{"password", " ", " "},
	} {
		if got := Replace(c.value, FindUnder(c.key, c.value)); got != c.want {
			t.Errorf("%s: %q became %q, want %q", c.key, c.value, got, c.want)
		}
	}
}

func TestIsSecretName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "API_KEY apiKey x-api-key password PGPASSWORD Authorization --token GITHUB_TOKEN client_secret SECRET_KEY_BASE DB_PASS " +
			"MYSQL_PWD OPENAI_KEY AWS_SECRET_ACCESS_KEY Cookie NEXT_AUTH_TOKEN API_KEY_2 PASSWORD_BASE64 GITHUB_PAT credentials",
		false: "max_tokens nextPageToken continuation_token PASSWORD_FILE PWD OLDPWD key author keyboard public_key sortKey token_type " +
			"SSH_AUTH_SOCK passenger AWS_ACCESS_KEY_ID tokenizer password_length PATH",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecretName(name) != want {
				t.Errorf("IsSecretName(%q) = %v", name, !want)
			}
		}
	}
}

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	const text = `{"url": "https://a.test/docs/authentication/tokens", "password": null, "token": tok.Next(), "key": "someRatherLongCamelCaseName"}`
	if n := testing.AllocsPerRun(5, func() { Find(text); FindUnder("title", text) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// FuzzMatchesAreOrdered also checks that no text before a token can hide it.
func FuzzMatchesAreOrdered(f *testing.F) {
	for _, kind := range catalogue()[len(vendors)-2:] {
		for _, text := range append(kind.Examples(seeded(9)), kind.NearMisses(seeded(9))...) {
			f.Add(text)
		}
	}
	token := fake.Token(seeded(9), "github-token")
	known, scrubber := knownWith("swordfish", token), NewScrubber(map[string]string{"a": "swordfish", "b": token})
	f.Fuzz(func(t *testing.T, text string) {
		for _, find := range []func(string) []Match{Find, known.Find, scrubber.Spans, func(s string) []Match { return FindUnder("password", s) }} {
			done := 0
			for _, m := range find(text) {
				if m.Start < done || m.End <= m.Start || m.End > len(text) {
					t.Fatalf("%v is out of order or bounds", m)
				}
				done = m.End
			}
			if both := text + "\n" + token; strings.HasSuffix(Replace(both, find(both)), token[len(token)-8:]) {
				t.Fatal("the token after the text was not found")
			}
		}
	})
}
