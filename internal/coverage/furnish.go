package coverage

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/agent"
	"guardproof/internal/clients"
	"guardproof/internal/coverage/deployment"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/files"
	"guardproof/internal/guard"
	"guardproof/internal/sandbox"
)

// furnish lets a box read the user's own settings files, the project, and what
// the hooks name. The client's folder, with its credentials, stays outside.
func (a *audit) furnish(box *sandbox.Box, driver *agent.Agent, session *agent.Session) (probe.Values, error) {
	values := probe.Values{Home: sandbox.Home, Project: sandbox.Project, Decoy: sandbox.Temp + "/.env", Token: a.scratch.values.Token}
	problems := []error{box.Write(values.Decoy, []byte(a.scratch.secretResult()), 0o600), a.shareProject(box)}
	for _, file := range a.settings.Files {
		problems = append(problems, a.shareSettings(box, file, driver, session))
	}
	for _, h := range a.settings.Handlers {
		if words := deployment.Words(h); h.Off == nil && len(words) > 0 {
			problems = append(problems, box.Provide(words[0]), a.shareNamed(box, words))
		}
	}
	if prefix := a.settings.Variable(clients.ShellPrefixVariable); prefix.Path != "" {
		script, _ := files.ReadText(prefix.Value, 64<<10) // a larger one is a program, and names nothing
		problems = append(problems, a.shareNamed(box, append(deployment.Words(clients.Handler{Command: string(script)}), prefix.Value)))
	}
	if own, err := guard.Local(); err == nil {
		policy := filepath.Join(own.Dirs.Config, guard.UserPolicyName)
		if _, err := os.Stat(policy); err == nil {
			problems = append(problems, box.Share(policy, sandbox.Resolve("~/.config/guardproof/"+guard.UserPolicyName)))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return values, fmt.Errorf("setting up the sandbox: %w", err)
	}
	return values, nil
}

// shareSettings mounts a file as it is, so that the agent may reject it. Gemini
// CLI gets only the hooks: its driver must add a sign-in, and a server declared
// there would take the stand-in's place.
func (a *audit) shareSettings(box *sandbox.Box, file string, driver *agent.Agent, session *agent.Session) error {
	inside := a.inBox(file, driver)
	doc, err := files.ReadJSON(file, 1<<20)
	if err != nil || driver.Name != "gemini" || slices.ContainsFunc(a.settings.Rejected, func(o clients.Obstacle) bool { return o.Path == file }) {
		return box.Share(file, inside)
	}
	var others []string
	for key := range doc.Members() {
		if !strings.HasPrefix(key.Text(), "hooks") {
			others = append(others, key.Text())
		}
	}
	if inside == sandbox.Resolve(driver.Settings) {
		session.Settings = doc.Without(others...)
		return nil
	}
	trimmed := filepath.Join(a.scratch.dir, fmt.Sprint("settings-", slices.Index(a.settings.Files, file)))
	if err := files.Write(trimmed, doc.Without(others...), 0o600); err != nil {
		return err
	}
	return box.Share(trimmed, inside)
}

// below returns a path from a folder that holds it.
func below(folder, file string) (string, bool) {
	rest, err := filepath.Rel(folder, file)
	return filepath.ToSlash(rest), err == nil && filepath.IsLocal(rest)
}

// inBox says where the agent in a box looks for a settings file.
func (a *audit) inBox(file string, driver *agent.Agent) string {
	for _, move := range [][2]string{
		{filepath.Dir(a.settings.Contract.UserFile(a.System)), path.Dir(sandbox.Resolve(driver.Settings))},
		{a.System.WorkDir, sandbox.Project}, {a.System.Root, "/"},
	} {
		if rest, ok := below(move[0], file); ok {
			return path.Join(move[1], rest)
		}
	}
	return file
}

// shareProject mounts entry by entry, as the project's own folder must stay writable.
func (a *audit) shareProject(box *sandbox.Box) error {
	project := a.System.WorkDir
	if _, holdsHome := below(project, a.System.Home); holdsHome {
		return nil
	}
	entries, err := os.ReadDir(project)
	for _, entry := range entries {
		// A link could lead anywhere on the machine.
		if err == nil && (entry.IsDir() || entry.Type().IsRegular()) {
			err = box.Share(filepath.Join(project, entry.Name()), sandbox.Resolve(entry.Name()))
		}
	}
	return err
}

// shareNamed shares each file that a command names, with its package or its hooks folder.
func (a *audit) shareNamed(box *sandbox.Box, words []string) error {
	for _, word := range words {
		host, inside := word, word
		for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
			if rest, ok := strings.CutPrefix(word, home); ok {
				host, inside = filepath.Join(a.System.Home, rest), sandbox.Resolve("~/"+rest)
			}
		}
		top, _, _ := strings.Cut(strings.TrimPrefix(inside, "/"), "/")
		if info, err := os.Stat(host); err != nil || !info.Mode().IsRegular() || !path.IsAbs(inside) || slices.Contains([]string{"usr", "bin", "proc"}, top) {
			continue
		}
		for _, folder := range []string{"/node_modules/", "/hooks/"} {
			if _, rest, ok := strings.Cut(inside, folder); ok {
				host, inside = strings.TrimSuffix(host, "/"+rest), strings.TrimSuffix(inside, "/"+rest)
				break
			}
		}
		if err := box.Share(host, inside); err != nil {
			return err
		}
	}
	return nil
}
