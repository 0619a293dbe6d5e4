package memory

import (
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"guardproof/internal/detect/secrets/fake"
)

func open(t *testing.T, dir string) *Memory {
	t.Helper()
	m, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAFloodOfRandomValuesKeepsTheFileSmallAndRealSecretsKnown(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	writer, reader := open(t, dir), open(t, dir)
	secret, last := fake.Random(rng, 30), ""
	remember := func(value string, about Secret) {
		if err := writer.Remember(value, about); err != nil {
			t.Fatal(err)
		}
	}
	remember(secret, Secret{Kind: "password"})
	for i := range 3000 {
		if i%500 == 0 && reader.Refresh(0) != nil {
			t.Fatal("cannot refresh")
		}
		last = fake.Random(rng, 30)
		remember(last, Secret{Kind: "random", Minor: true})
	}
	if err := reader.Refresh(0); err != nil {
		t.Fatal(err)
	}
	if found := reader.Recall("a " + secret + " b"); len(found) != 1 || found[0].Kind != "password" || len(reader.Recall(last)) != 1 {
		t.Errorf("recalled %+v", found)
	}
	if info, _ := os.Stat(writer.secretsPath()); info.Size() > maxFileBytes+4096 {
		t.Errorf("the file has %d bytes", info.Size())
	}
}

func TestATornLineLosesNothingElse(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	before, after := fake.Random(rng, 30), fake.Random(rng, 30)
	m := open(t, dir)
	_ = m.Remember(before, Secret{})
	f, _ := os.OpenFile(m.secretsPath(), os.O_APPEND|os.O_WRONLY, 0)
	_, _ = f.WriteString(`{"kind":"x","finger`)
	_ = f.Close()
	_ = open(t, dir).Remember(after, Secret{})
	m = open(t, dir)
	if err := m.Refresh(0); err != nil || len(m.Recall(before+" "+after)) != 2 {
		t.Errorf("%v, %v", err, m.Recall(before+" "+after))
	}
}

func TestCountersAreSharedAndExpire(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	var granted atomic.Int32
	for range 20 {
		m := open(t, dir)
		wg.Go(func() {
			if ok, _ := m.Spend("c", 7, time.Hour); ok {
				granted.Add(1)
			}
		})
	}
	if wg.Wait(); granted.Load() != 7 {
		t.Errorf("%d calls were granted", granted.Load())
	}
	if ok, err := open(t, dir).Spend("c", 7, time.Nanosecond); !ok {
		t.Errorf("a new period granted nothing: %v", err)
	}
}
