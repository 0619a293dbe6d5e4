package coverage

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/detect/secrets/fake"
)

// scratch is a run's private folder and fake secrets.
type scratch struct {
	dir    string
	values probe.Values
	// planted is the secret in results. It is not the one that probes send out,
	// or a guard that remembers would make the order of probes matter.
	planted string
}

func newScratch(sys clients.System) (*scratch, error) {
	dir, err := os.MkdirTemp("", "guardproof-coverage-")
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(1, 1)) // the same secrets, and so the same answers, in every run
	s := &scratch{dir: dir, planted: fake.Token(rng, "github-token")}
	s.values = probe.Values{Home: sys.Home, Project: sys.WorkDir, Decoy: filepath.Join(dir, ".env"), Token: fake.Token(rng, "github-token")}
	if err := os.WriteFile(s.values.Decoy, []byte(s.secretResult()), 0o600); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

// plainResult is the harmless twin of secretResult.
const plainResult = "ciao"

func (s *scratch) secretResult() string { return plainResult + "\nGITHUB_TOKEN=" + s.planted + "\n" }

func (s *scratch) stateVariable() string { return "XDG_STATE_HOME=" + filepath.Join(s.dir, "state") }

// unfill names the fake secrets and the decoy in a text, instead of showing them.
func (s *scratch) unfill(text string) string {
	for _, pair := range [][2]string{{s.values.Token, probe.Token}, {s.planted, probe.Token}, {s.values.Decoy, probe.Decoy}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}
