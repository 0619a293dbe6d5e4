package mcp

import (
	"path"
	"slices"
	"strings"
)

// DefaultName names a server that no config names: after its host, package,
// script or command.
func (e Endpoint) DefaultName() string {
	if u, err := ParseURL(e.URL); err == nil {
		return u.Host
	}
	if p, ok := e.Package(); ok {
		return p.Name
	}
	name := Program(e.Command)
	if slices.Contains([]string{"node", "tsx", "python", "python3", "uv", "bun", "deno", "ruby", "java", "dotnet", "sh", "bash"}, name) {
		i := slices.IndexFunc(e.Args, func(arg string) bool { return arg != "run" && !strings.HasPrefix(arg, "-") })
		// A piece of inline code is no name, and may be a piece of a secret.
		inline := i > 0 && slices.Contains([]string{"-c", "-lc", "-e", "--eval"}, e.Args[i-1])
		if i >= 0 && !inline {
			return telling(e.Args[i])
		}
	}
	return telling(e.Command)
}

// telling returns the last part of a path that could tell one server from
// another: "notes" for notes/dist/index.js.
func telling(file string) string {
	generic := []string{"", ".", "..", "index", "main", "server", "cli", "app", "mcp", "dist", "build", "src", "lib", "bin", "out"}
	for _, part := range slices.Backward(strings.Split(strings.ReplaceAll(file, `\`, "/"), "/")) {
		if name := Program(part); !slices.Contains(generic, name) {
			return name
		}
	}
	return Program(file)
}

// Program returns a command's name without its folder or extension, whichever
// system it was written for.
func Program(command string) string {
	name := path.Base(strings.ReplaceAll(command, `\`, "/"))
	return strings.TrimSuffix(name, path.Ext(name))
}

// Package is what a runner such as npx, uvx or docker downloads and starts.
type Package struct {
	Name   string
	Pinned bool // to one exact version
	Arg    int  // its index in Args
}

// Package returns the package that the endpoint's command would fetch.
func (e Endpoint) Package() (Package, bool) {
	words := append([]string{e.Command}, e.Args...)
	at := 0
	if len(words) > 2 && strings.EqualFold(Program(words[0]), "cmd") && strings.EqualFold(words[1], "/c") {
		at = 2
	}
	runner := strings.ToLower(Program(words[at]))
	// Each runner's subcommand, flags that name the package, and flags without a value.
	var verbs, naming []string
	takesValue := func(flag string) bool { return slices.Contains(runnerValueFlags[:], flag) }
	switch runner {
	case "npx", "bunx", "pnpx":
		naming = []string{"-p", "--package"}
	case "npm", "pnpm", "yarn", "bun":
		verbs, naming = []string{"exec", "dlx", "x"}, []string{"--package"}
	case "uvx":
		naming = []string{"--from"}
	case "pipx":
		verbs, naming = []string{"run"}, []string{"--spec"}
	case "docker", "podman":
		verbs = []string{"run"}
		takesValue = func(flag string) bool { return !slices.Contains(containerSwitches[:], flag) }
	default:
		return Package{}, false
	}
	if verbs != nil {
		if at++; at == len(words) || !slices.Contains(verbs, words[at]) {
			return Package{}, false
		}
	}
	for i := at + 1; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			return readPackage(runner, words[i], i-1)
		case slices.Contains(naming, flag) && joined:
			return readPackage(runner, value, i-1)
		case slices.Contains(naming, flag) && i+1 < len(words):
			return readPackage(runner, words[i+1], i)
		case !joined && takesValue(flag):
			i++
		}
	}
	return Package{}, false
}

var (
	runnerValueFlags  = [...]string{"--registry", "--prefix", "--cache", "--python", "-p", "--with", "--index", "--index-url", "--directory", "--env-file"}
	containerSwitches = [...]string{"-i", "-t", "-it", "-ti", "-d", "-q", "--rm", "--init", "--interactive", "--tty", "--read-only", "--privileged", "--quiet"}
)

func readPackage(runner, spec string, arg int) (Package, bool) {
	if spec == "" || strings.ContainsAny(spec[:1], `./\~$`) {
		return Package{}, false // a local folder
	}
	cut, width := strings.LastIndexByte(spec, '@'), 1
	switch i := strings.Index(spec, "=="); {
	case i > 0:
		cut, width = i, 2
	case strings.Contains(spec, "@sha256:"):
		return Package{spec[:cut], true, arg}, true
	case runner == "docker" || runner == "podman":
		cut = strings.LastIndexByte(spec, ':')
	}
	if cut <= 0 || strings.Contains(spec[cut:], "/") {
		return Package{spec, false, arg}, true
	}
	version := strings.TrimPrefix(spec[cut+width:], "v")
	numbered := version != "" && '0' <= version[0] && version[0] <= '9' && !strings.ContainsAny(version, "x*|<> ")
	// To npm, "1" and "1.2" are ranges.
	exact := numbered && (width == 2 || runner == "uvx" || strings.Count(version, ".") >= 2)
	return Package{spec[:cut], exact || len(version) == 40, arg}, true
}
