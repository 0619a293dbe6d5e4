package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"guardproof/internal/clients"
)

// newHookMachine has Claude Code's settings, and a guardproof that prints its arguments.
func newHookMachine(t *testing.T, settings []byte) *machine {
	if runtime.GOOS == "windows" {
		t.Skip("the filter is a shell script")
	}
	home := t.TempDir()
	m := &machine{TB: t,
		System:  clients.System{OS: "linux", Home: home, Root: home, WorkDir: filepath.Join(home, "project")},
		DataDir: filepath.Join(home, "data dir")}
	m.Program.Path = m.write("it's here/guardproof", []byte("#!/bin/sh\nprintf '[%s]' \"$@\"\n"))
	m.check(os.Chmod(m.Program.Path, 0o700))
	m.paths = []string{m.write(".claude/settings.json", settings)}
	return m
}

func (m *machine) claudeSettings() *clients.HookSettings {
	contract, _ := clients.Contract(claudeCode)
	return contract.Settings(m.System)
}

func (m *machine) prefix() string {
	return m.claudeSettings().Variable(clients.ShellPrefixVariable).Value
}

func (m *machine) wantOutput(want, program string, args ...string) {
	m.Helper()
	if got, err := exec.Command(program, args...).Output(); string(got) != want {
		m.Errorf("%s %q printed %q (%v), want %q", program, args, got, err, want)
	}
}

var sampleSettings = []string{
	"{}\n",
	"{\n\t\"model\": \"opus\"\n}\n",
	`{"hooks":{},"env":{}}`,
	`{"env": {"CLAUDE_CODE_SHELL_PREFIX": "", "A": "b"}, "hooks": {"Stop": []}}`,
	"{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"echo guardproof guard hook\"}]}\n    ]\n  }\n}\n",
}

func TestHooksAreInstalledThenUninstalled(t *testing.T) {
	for name, save := range savedAs {
		for _, text := range append(sampleSettings, "", "{ }") {
			m := newHookMachine(t, save([]byte(text)))
			original, others := m.contents(), len(m.claudeSettings().Handlers)
			m.run(false)
			if s := m.claudeSettings(); len(s.Handlers) != others+3 || s.Rejected != nil || s.Skipped != nil {
				t.Errorf("%s: %q became %+v", name, text, s)
			}
			wantSameStyle(t, original, m.contents())
			if !m.plan(false).Empty() {
				t.Errorf("%s: a second install of %q has more to do", name, text)
			}
			m.run(true)
			m.wantContents(original)
		}
	}
}

func TestUninstallOfHooksKeepsLaterEdits(t *testing.T) {
	for _, text := range sampleSettings {
		m := newHookMachine(t, []byte(text))
		m.run(false)
		m.write(".claude/settings.json", []byte(m.contents()[m.paths[0]]+"\n"))
		m.run(true)
		m.wantContents(map[string]string{m.paths[0]: text + "\n"})
	}
}

func TestHooksAndServersInOneFile(t *testing.T) {
	m := newMachine(t, asIs)
	m.NoHooks = false
	original := m.contents()
	for _, file := range m.run(false).Files {
		if !file.Written || strings.Contains(file.Diff, m.secret) {
			t.Errorf("%+v", file)
		}
	}
	m.run(true)
	m.wantContents(original)
}

func TestCommandsSurviveTheShell(t *testing.T) {
	m := newHookMachine(t, []byte("{}"))
	m.System.Environ = []string{clients.ShellPrefixVariable + "=/opt/o'brien $X"}
	m.run(false)
	m.wantOutput("[guard][hook][--client][claude-code]", "sh", "-c", m.claudeSettings().Handlers[0].Command)
	const filtered = "[guard][filter][--chain][/opt/o'brien $X][--][ls -l]"
	m.wantOutput(filtered, m.prefix(), "ls -l")

	// A moved binary is repaired from inside a session, whose prefix is by now ours.
	m.System.Environ = []string{clients.ShellPrefixVariable + "=" + m.prefix()}
	moved := filepath.Join(m.System.Home, "guardproof")
	m.check(os.Rename(m.Program.Path, moved))
	m.Program.Path = moved
	if r := m.run(false); r.count(Repair) != 2 {
		t.Errorf("%+v", r.Steps)
	}
	m.wantOutput("[guard][hook][--client][claude-code]", "sh", "-c", m.claudeSettings().Handlers[2].Command)
	m.wantOutput(filtered, m.prefix(), "ls -l")

	// That session could start nothing without the script.
	if r := m.run(true); len(r.Notes) != 1 {
		t.Errorf("%+v", r.Notes)
	}
	m.wantContents(map[string]string{m.paths[0]: "{}"})
	m.wantOutput(filtered, m.prefix(), "ls -l")
}

func TestEarlierPrefixSurvivesTheLossOfOneRecord(t *testing.T) {
	const text = `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/opt/log"}}`
	for _, script := range []bool{true, false} {
		m := newHookMachine(t, []byte(text))
		m.run(false)
		lost := filepath.Join(m.DataDir, "backups")
		if script {
			lost = m.prefix()
		}
		m.check(os.RemoveAll(lost))
		m.run(true)
		m.wantContents(map[string]string{m.paths[0]: text})
	}
}

func TestScriptStaysWhileTheSettingsNameIt(t *testing.T) {
	m := newHookMachine(t, []byte("{}"))
	m.run(false)
	plan := m.plan(true)
	m.write(".claude/settings.json", []byte(m.contents()[m.paths[0]]+"\n"))
	plan.Apply()
	m.wantOutput("[guard][filter][--][ls]", m.prefix(), "ls")
}
