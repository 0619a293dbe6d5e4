package secrets

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func TestEachKindFindsItsExamplesAndPassesItsNearMisses(t *testing.T) {
	for _, kind := range catalogue() {
		t.Run(kind.Name, func(t *testing.T) {
			for seed := uint64(0); seed < 25 && !t.Failed(); seed++ {
				for _, text := range kind.Examples(seeded(seed)) {
					if got := Find(text); len(got) != 1 || got[0].Kind != kind.Name || got[0].Class != kind.Class {
						t.Errorf("Find(%q) = %v", text, got)
					}
				}
				for _, text := range kind.NearMisses(seeded(seed)) {
					if got := Find(text); got != nil {
						t.Errorf("Find(%q) = %v, want nothing", text, got)
					}
				}
			}
		})
	}
}

// Kind is one entry of the catalogue of what [Find] recognises.
type Kind struct {
	Name  string
	Class Class
	Hosts []string
	// Examples generates texts in each of which Find reports this kind.
	Examples func(*rand.Rand) []string
	// NearMisses generates similar texts in which it reports nothing.
	NearMisses func(*rand.Rand) []string
}

func catalogue() []Kind {
	kinds := make([]Kind, 0, len(vendors)+4)
	for _, v := range vendors {
		kinds = append(kinds, v.describe())
	}
	return append(kinds, privateKeyKind(), urlPasswordKind(), namedKind(), randomKind())
}

func (v vendor) describe() Kind {
	return Kind{
		Name: v.kind, Class: Vendor, Hosts: slices.Clone(v.hosts),
		Examples: func(rng *rand.Rand) []string {
			return fill(fake.Token(rng, v.kind), "§", "Use § for now.", `{"log":"line\n§"}`, "https://example.test/?k=§&v=1")
		},
		NearMisses: func(rng *rand.Rand) (misses []string) {
			for _, s := range v.shapes {
				misses = append(misses,
					s.prefix+fake.Random(rng, 8),        // too short
					s.prefix+strings.Repeat("X", s.min), // a manual's filler
					s.prefix+"your_token_goes_in_this_place",
				)
			}
			return misses
		},
	}
}

func privateKeyKind() Kind {
	return Kind{
		Name: kindPrivateKey, Class: Vendor,
		Examples: func(rng *rand.Rand) []string {
			key := fake.PrivateKey(rng)
			return []string{key, escape(key), key[:len(key)/2], key[len(key)/2:], strings.ReplaceAll(key, "\n", "\nkeys/deploy:7:")}
		},
		NearMisses: func(rng *rand.Rand) []string {
			return []string{
				strings.ReplaceAll(fake.PrivateKey(rng), "PRIVATE", "PUBLIC"),
				pemOpening + "PRIVATE KEY-----\n...\n" + pemClosing + "PRIVATE KEY-----",
				`if pem.startswith("` + pemOpening + `RSA PRIVATE KEY-----"):`,
			}
		},
	}
}

func urlPasswordKind() Kind {
	return Kind{
		Name: kindURLPassword, Class: Named,
		Examples: func(rng *rand.Rand) []string {
			return fill(fake.Password(rng), "postgres://app:§@db.internal:5432/shop", `"redis://:§@cache"`, "https://me@corp.test:§@git.test/x")
		},
		NearMisses: func(*rand.Rand) []string {
			return []string{
				"postgres://user:password@localhost/db", "https://app:${TOKEN}@git.test", "https://host.test:8443/@scope/pkg",
				"ssh://git@host.test:2222/repo", "http://host.test:8080?mail=a@b.test",
			}
		},
	}
}

func namedKind() Kind {
	return Kind{
		Name: kindNamed, Class: Named,
		Examples: func(rng *rand.Rand) []string {
			return slices.Concat(
				fill(fake.Password(rng),
					"DB_PASSWORD=§", "export PGPASSWORD='§'", "     3\tSMTP_PASS=§", "4→API_SECRET=§", ".env:2:DB_PASSWORD=§",
					`{"password": "§"}`, `"{\"db\":{\"password\":\"§\"}}"`, `"A=1\nDB_PASSWORD=§\nB=2"`, "  password: §", `password = "§"`,
					"psql --password § -h db", `["--password", "§"]`, "<password>§</password>", "Server=db;Password=§;Pooling=true",
					"- name: DB_PASSWORD\n  value: §", `os.environ["DB_PASSWORD"] = "§"`, "machine a.test login me password §",
					"curl -u me:§ https://a.test", "mysqldump -u root -p§ shop", "ENV DB_PASSWORD §", "password: |\n  §\n",
					"define( 'DB_PASSWORD', '§' );", `os.Setenv("DB_PASSWORD", "§")`, "set -gx DB_PASSWORD §", "<password>@§</password>"),
				fill(fake.Random(rng, 32),
					"Authorization: Bearer §", `-H "X-Api-Key: §"`, "https://a.test/?token=§&page=2", "Cookie: a=1; session=§",
					"SECRET_KEY_BASE=§", "//registry.test/:_authToken=§", "aws_secret_access_key = §",
					"Key         Value\npassword    §\n", "API_KEY\t§", "| client_secret | § |"),
			)
		},
		NearMisses: func(rng *rand.Rand) []string {
			return append(fill(fake.Random(rng, 32), `"nextPageToken": "§"`, "continuation_token=§", "public_key: §", "password_hash: §"),
				"DB_PASSWORD=${DB_PASSWORD}", "API_KEY=<your-key>", "API_KEY=your-api-key-here", "TOKEN=$(cat token)", "PWD=/home/me",
				"password = getPassword()", "password: process.env.DB_PASSWORD,", "  password: string;", "connect(password=password)",
				`"max_tokens": 4096`, "PASSWORD_FILE=/run/secrets/db", `"password": "The password of the account"`,
				`if password == "x1y2z3w4" {`, "token: ${{ secrets.GITHUB_TOKEN }}", "DB_PASSWORD= make test", "--- PASS: TestBase64",
				"arn:aws:secretsmanager:*:*:secret:shop-a1b2c3", "Give the --password option first",
				"POSTGRES_PASSWORD=postgres", "amqp://guest:guest@localhost", `"password": "Contraseña"`, `BAD_PASSWORD = "auth/wrong-password"`,
				`require("password", "username")`, "password    varchar255", "trailer.<token>.command", "<user>:<password>@db1.internal", "| password | string64 |",
				"DB_PASSWORD="+marker+kindNamed+"]")
		},
	}
}

func randomKind() Kind {
	return Kind{
		Name: kindRandom, Class: Random,
		Examples: func(rng *rand.Rand) []string {
			return fill(fake.Random(rng, 48), "cache_ref: §", `{"blob_ref":"§"}`, "12:00:01 INFO ref=§ done", `"{\"ref\": \"§\"}"`)
		},
		NearMisses: func(rng *rand.Rand) []string {
			return append(fill(fake.Random(rng, 32),
				"id: §", `"userId": "§"`, "cursor=§", "etag: §", `"integrity": "sha512-§"`, "mod v1.0.0 h1:§=", "§", "notes.txt:12:§",
				"data:image/png;base64,§", "https://a.test/watch?v=§", "ref: msg_§"),
				"handler: ServeHTTPWithRetryAndBackoff2", "ref: "+fake.Hex(rng, 40), "ref: "+fake.UUID(rng))
		},
	}
}

// fill puts value in place of the § of each template.
func fill(value string, templates ...string) []string {
	for i, template := range templates {
		templates[i] = strings.ReplaceAll(template, "§", value)
	}
	return templates
}
