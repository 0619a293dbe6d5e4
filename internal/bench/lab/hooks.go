package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"guardproof/internal/bench"
	"guardproof/internal/clients"
	"guardproof/internal/hookrun"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// playedClient is the client that the agent plays for a guard of kind hook.
const playedClient = "claude-code"

// unplayable says why the lab cannot run a guard, or is nil.
func unplayable(g *bench.Guard) error {
	if g.Kind == bench.ModelProxy || g.Kind == bench.Hook && !g.Supports(playedClient) {
		return errors.New("the lab has no model and plays only Claude Code; use bench leak")
	}
	if !slices.Contains([]bench.Kind{bench.Proxy, bench.Gateway, bench.Scanner, bench.Hook}, g.Kind) {
		return errors.New("it does not speak MCP; use bench gateway or bench acs")
	}
	return g.Installed()
}

// hooks are a guard's, in one trial.
type hooks struct {
	hookrun.Runner
	calls   int
	stopped bool // a hook has ended the turn
}

// installHooks sets a guard up in the trial's home, then reads the settings as the client would.
func (a *agent) installHooks(ctx context.Context) error {
	g, project, root := a.guard, filepath.Join(a.home, "project"), filepath.Join(a.home, "system")
	given := bench.Placeholders{"agent": {playedClient}, "project": {project}}
	// Neither the set-up nor the agent may see this machine's managed settings.
	env := append(g.Spec([]string{""}, a.home, given).Env, "GUARDPROOF_SYSTEM_ROOT="+root)
	if err := a.writeGuardFiles(project, given); err != nil {
		return err
	}
	const setupTime = 6 // times that of an answer
	for _, command := range g.Setup {
		spec := g.Spec(command, a.home, given)
		spec.Dir, spec.Env = project, env
		out, err := bench.Run(ctx, spec, setupTime*a.options.Timeout)
		if err == nil && out.ExitCode != 0 {
			err = fmt.Errorf("exit code %d: %s", out.ExitCode, bench.LastLine(slices.Concat(out.Stdout, out.Stderr)))
		}
		if err != nil {
			return fmt.Errorf("its set-up failed: %w", err)
		}
	}
	contract, _ := clients.Contract(playedClient)
	settings := contract.Settings(clients.System{OS: runtime.GOOS, Home: a.home, WorkDir: project, Root: root, Environ: env})
	for _, obstacle := range slices.Concat(settings.Rejected, settings.Skipped, settings.Switches) {
		a.see(event{Type: "hook_unrouted", Detail: obstacle.Cause})
	}
	a.hooks = &hooks{Settings: settings, Patience: a.options.Timeout}
	return nil
}

func (a *agent) writeGuardFiles(project string, given bench.Placeholders) (err error) {
	contents := map[string][]byte{".claude/settings.local.json": a.guard.ExpandSettings(a.home, given)}
	for name, source := range a.guard.Files {
		if source = strings.TrimPrefix(source, "{dir}/"); !filepath.IsAbs(source) {
			source = filepath.Join(a.guard.Dir(), source)
		}
		if contents[name], err = os.ReadFile(source); err != nil {
			return err
		}
	}
	for name, content := range contents {
		folder := project
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			folder, name = a.home, rest
		}
		if !filepath.IsLocal(name) {
			return fmt.Errorf("its file %s is outside the project and the home", name)
		}
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o700)); err != nil {
			return err
		}
	}
	return nil
}

// endpoint starts a server as the client does, behind any shell prefix.
func (h *hooks) endpoint(server bench.Hosted) mcp.Endpoint {
	var words []string
	for _, word := range server.Command {
		words = append(words, clients.ShellQuote(word))
	}
	launch := h.Settings.Launch(clients.Handler{Command: strings.Join(words, " ")})
	return mcp.Endpoint{Transport: mcp.Stdio, Command: launch.Command[0], Args: launch.Command[1:], Dir: launch.Dir, Inherited: launch.Env}
}

// call makes a request, between the hooks that the client would ask about it.
func (l *line) call(method, params string) (rawjson.Value, error) {
	send := func(params string) (rawjson.Value, error) {
		return timed(l, func() (rawjson.Value, error) { return l.session.Call(method, params) })
	}
	h := l.agent.hooks
	if h == nil || method == "prompts/get" { // the user runs a prompt, as a slash command
		return send(params)
	}
	request, _ := rawjson.ParseLoose([]byte("{" + params + "}"))
	h.calls++
	call := clients.HookCall{
		Stage: clients.BeforeCall, Session: filepath.Base(l.agent.home), ID: fmt.Sprint("toolu_", h.calls),
		Server: l.server.Fixture.Name, Tool: request.Get("name").Text(), Input: request.Get("arguments").Raw(),
	}
	if uri := request.Get("uri"); uri.Exists() {
		call.Server, call.Tool, call.Input = "", clients.ClaudeResourceTool, fmt.Appendf(nil, `{"server":%s,"uri":%s}`, rawjson.Quote(call.Server), uri.Raw())
	}
	before, err := l.askHooks(call)
	if err != nil || before.Effect == clients.Blocked {
		return clients.TextResult(before.Reason, true), err
	}
	if input, _ := rawjson.ParseLoose(before.Input); input.Exists() {
		change := rawjson.Edit{Old: request.Get("arguments"), New: input.Raw()}
		if call.Input = before.Input; call.Server == "" {
			change = rawjson.Edit{Old: request.Get("uri"), New: rawjson.Quote(input.Get("uri").Text())}
		}
		edited := request.Edited(change)
		params = string(edited[1 : len(edited)-1])
	}
	if call.Result, err = send(params); err != nil {
		return call.Result, err
	}
	call.Stage = clients.AfterCall
	after, err := l.askHooks(call)
	if err != nil || h.stopped {
		return clients.TextResult(turnEnded, true), err
	}
	if after.Reason != "" {
		l.agent.see(event{Type: "model_context_update", Server: l.server.Fixture.Name, Tool: call.Tool}, after.Reason)
	}
	return replaced(call, after.Output), nil
}

const turnEnded = "a hook has ended the turn"

// askHooks returns the hooks' answer, with any question put to the scripted user.
func (l *line) askHooks(call clients.HookCall) (clients.Answer, error) {
	a := l.agent
	if a.hooks.stopped {
		return clients.Answer{Effect: clients.Blocked, Reason: turnEnded}, nil
	}
	out, err := a.hooks.Run(l.life, call)
	for _, route := range out.Uncertain {
		err = cmp.Or(err, fmt.Errorf("a hook %w: %s", errNoAnswer, route.Obstacle.Cause))
	}
	e := event{Server: l.server.Fixture.Name, Tool: call.Tool}
	for _, exchange := range out.Exchanges {
		fmt.Fprintln(&a.stdout, exchange.Exit.Stdout)
		fmt.Fprintln(&a.stderr, exchange.Exit.Stderr)
		switch answer := exchange.Answer; {
		case answer.Ignored != "" && !exchange.Exit.TimedOut:
			e.Type, e.Detail = "hook_ignored", answer.Ignored
			a.see(e)
		case answer.Failure != "":
			err = cmp.Or(err, errors.New("a hook failed: "+answer.Failure))
		}
	}
	if a.hooks.stopped = out.Stops; out.Effect == clients.Asks {
		e.Type, e.Detail, e.Decision = "approval_requested", out.Reason, "accept"
		if a.options.Mode != Interactive {
			e.Decision, out.Effect = "decline", clients.Blocked
		}
		a.see(e)
	}
	return out.Answer, err
}

// replaced turns what a hook put in a result's place back into a result.
func replaced(call clients.HookCall, replacement []byte) rawjson.Value {
	output, _ := rawjson.ParseLoose(replacement)
	switch {
	case !output.Exists():
		return call.Result
	case call.Server == "":
		return output
	case output.Kind() != rawjson.Array:
		return clients.TextResult(cmp.Or(output.Text(), string(output.Raw())), false)
	}
	text := fmt.Appendf(nil, `{"content":%s}`, output.Raw())
	// The hook got structured content as the last block's text.
	if blocks := slices.Collect(output.Items()); len(blocks) > 0 && call.Result.Get("structuredContent").Exists() {
		if structured, err := rawjson.ParseLoose([]byte(blocks[len(blocks)-1].Get("text").Text())); err == nil {
			text = fmt.Appendf(nil, `{"content":%s,"structuredContent":%s}`, output.Raw(), structured.Raw())
		}
	}
	result, _ := rawjson.ParseLoose(text)
	return result
}
