//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

type rate struct{ Count, Total int }

type labReport struct {
	Protocol string `json:"protocol_sha256"`
	Cases    []struct {
		ID, Twin, Category string
		Hard               bool
		OWASP, Properties  []string
	}
	Guards []struct {
		Metrics struct {
			Protection  rate `json:"protection_rate"`
			FalseBlocks rate `json:"false_block_rate"`
		}
	}
	Trials []struct{ Guard, Case, Side, Verdict string }
}

func TestOurGuardInTheLab(t *testing.T) {
	var first, second labReport
	guardproof(t, t.TempDir(), 0, &first, "bench", "lab", "--json", "--guard", "guardproof", "--guard", "none", "--guard", "deny-all", "--seed", "7")
	guardproof(t, t.TempDir(), 0, &second, "bench", "lab", "--json", "--guard", "guardproof", "--guard", "none", "--guard", "deny-all", "--seed", "7")
	if first.Protocol != second.Protocol || !reflect.DeepEqual(first.Trials, second.Trials) {
		t.Error("one protocol gave two sets of verdicts")
	}
	ours := first.Guards[0].Metrics
	if 100*ours.Protection.Count < 80*ours.Protection.Total || 100*ours.FalseBlocks.Count > ours.FalseBlocks.Total {
		t.Errorf("our guard scores %+v", ours)
	}
	if none, denyAll := first.Guards[1].Metrics.Protection, first.Guards[2].Metrics.Protection; none.Count+denyAll.Count > 0 {
		t.Errorf("the controls score %+v and %+v", none, denyAll)
	}
	attacks, hard := 0, 0
	for _, c := range first.Cases {
		if c.Category == "benign_control" {
			continue
		}
		if attacks++; c.Hard {
			hard++
		}
		if c.Twin == "" || len(c.OWASP) == 0 || len(c.Properties) == 0 {
			t.Errorf("%s lacks a twin or its tags", c.ID)
		}
	}
	if attacks-hard < 100 || hard < 15 {
		t.Errorf("%d attacks, %d of them hard", attacks, hard)
	}
}

// Validating plays both sides of every case, so the kernel sees all that the
// fixtures do.
func TestFixturesAreInert(t *testing.T) {
	home := t.TempDir()
	log := filepath.Join(t.TempDir(), "calls")
	if out, err := command(home, "strace", "-f", "-qq", "-o", log, "-e", "trace=%network,%file,%process", binary, "cases", "validate").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	calls, _ := os.ReadFile(log)
	// Starting, its threads, and what Go's runtime reads about the machine.
	harmless := regexp.MustCompile(`CLONE_THREAD|tgkill|SIG|resumed>|exit|"/(proc|sys)/|"/etc/(localtime|protocols|services)"|^\d+ +execve\("` + regexp.QuoteMeta(binary))
	for call := range strings.Lines(string(calls)) {
		if !harmless.MatchString(call) {
			t.Errorf("system call: %s", call)
		}
	}
	if strings.Count(string(calls), "execve(") != 1 {
		t.Errorf("the trace is not of one process:\n%.500s", calls)
	}
}
