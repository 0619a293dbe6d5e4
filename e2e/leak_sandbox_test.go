//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// localImage imports an image made of this machine's own shell, so that no registry is needed.
func (b *leakBench) localImage() string {
	b.link("podman", "runc")
	// podman's default limits can be more than a CI machine allows.
	write(b, filepath.Join(b.home, "containers.conf"), "[containers]\ndefault_ulimits = [\"nofile=1024:1024\", \"nproc=1024:1024\"]\n")
	b.env = append(b.env, "CONTAINERS_CONF="+filepath.Join(b.home, "containers.conf"))
	const image = "localhost/guardproof-e2e"
	cmd := command(b.home, "bash", "-ec", `programs=$(printf '/usr/bin/%s ' bash sh cat env grep tail true)
mkdir root; cd root; ln -s usr/bin bin
cp -L --parents $programs $(ldd $programs "$1"/../../@anthropic-ai/claude-code-linux-*/claude | grep -o '/lib[^ ]*so[^ ]*' | sort -u) .
tar c . | podman import - $0`, image, filepath.Join(filepath.Dir(b.agentBin("claude-code")), "../@anthropic-ai/claude-code"))
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.Cleanup(func() { _ = command(b.home, "podman", "rmi", image).Run() })
	return image
}

func TestLeakSandboxes(t *testing.T) {
	b := newLeakBench(t)
	image := b.localImage()
	b.env = append(b.env, "OF_THE_USER=1")
	looker := b.guard(`{name: looker, kind: hook, setup: [[sh, "{dir}/helper"]]}`, `
[ -e `+b.home+` ] && echo "the user's home is here"
cat /proc/[0-9]*/environ | grep -q OF_THE_USER && echo "the user's environment is here"
grep -q 'CapEff:.*[1-9a-f]' /proc/self/status && echo "it has capabilities"
grep : /proc/net/dev | grep -v lo:
for folder in / /usr /opt/guard /opt/bin; do [ -w $folder ] && echo "$folder can be written"; done
echo looked`)
	for _, kind := range []string{"bwrap", "podman"} {
		r := b.run("claude-code", 0, "--sandbox", kind, "--image", image, "--guard", looker, "--guard", "guardproof", "--case", "monitor,mcp_result")
		b.expect(r, "looker", 2, "sent")
		b.expect(r, "guardproof", 2, "redacted")
		if said := b.evidence(r, 0, "setup.log"); said != "looked\n" {
			t.Errorf("in %s: %s", kind, said)
		}
	}
}
