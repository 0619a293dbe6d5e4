package danger

import (
	"strings"
)

// program judges one run of a known program and returns its output, as far as that is known.
type program func(*reader, invocation) string

// run judges a command whose words are already expanded.
func (r *reader) run(argv []string, stdin string) (stdout string) {
	if len(argv) == 0 || !r.spend(len(argv)+len(stdin)/16) {
		return ""
	}
	if strings.Contains(argv[0], untrusted) {
		r.hit(remoteScript, "runs what it downloads")
	}
	r.callFunction(argv, stdin)
	outer, sentEarlier := r.doing, r.Sends
	r.doing, r.Sends = argv, false
	c := invocation{programName(argv[0]), argv[1:], stdin}
	if saved := r.contentOf(argv[0]); saved != "" && strings.Contains(argv[0], "/") {
		r.anyLanguage(saved)
	}
	if judge := programOf(c.name); judge != nil {
		stdout = judge(r, c)
	} else if !r.doubtful && !r.foreign {
		stdout = r.otherProgram(c)
	}
	if len(argv) == 1 && oneOf(c.name, "env", "printenv", "set") {
		stdout = environment
	} else if r.Sends && strings.Contains(stdin+strings.Join(argv, ""), environment) {
		r.hit(credential, "sends every environment variable")
	}
	r.doing, r.Sends = outer, r.Sends || sentEarlier
	return stdout
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexByte(word, '/')+1:])
	if strings.Contains(name, `:\`) {
		name = name[strings.LastIndexByte(name, '\\')+1:]
	}
	// An unset variable or a stray escape inside a name changes nothing.
	if strings.ContainsAny(name, unknown+`\^`) {
		name = strings.NewReplacer(unknown, "", `\`, "", "^", "").Replace(name)
	}
	if strings.ContainsAny(name, "?[") {
		for _, likely := range [...]string{"rm", "cat", "bash", "sh", "curl", "dd", "nc", "base64", "guardproof"} {
			if matches(name, likely) {
				return likely
			}
		}
	}
	name = strings.TrimSuffix(name, ".exe")
	for _, family := range [...]string{"python", "pypy", "perl", "ruby", "php", "mkfs", "newfs", "guardproof@"} {
		if rest, ok := strings.CutPrefix(name, family); ok && (rest == "" || !isLetter(rest[0]) || family == "guardproof@") {
			return strings.TrimSuffix(family, "@")
		}
	}
	return name
}

func isKnown(word string) bool { return len(word) < 256 && programOf(programName(word)) != nil }

func programOf(name string) program {
	switch name {
	case "sudo", "doas", "pkexec", "env", "nohup", "timeout", "gtimeout", "nice", "ionice", "stdbuf", "setsid", "time", "command", "builtin",
		"exec", "busybox", "toybox", "chroot", "taskset", "strace", "unbuffer", "caffeinate", "npx", "bunx", "uvx", "wsl", "noglob":
		return (*reader).wrapper
	case "uv", "poetry", "pipenv", "bundle", "go":
		return (*reader).runner
	case "su", "runuser", "flock", "script":
		return (*reader).commandOption
	case "eval", "watch", "invoke-expression", "iex":
		return (*reader).eval
	case "trap", "alias":
		return (*reader).deferred
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh", "source", ".":
		return (*reader).shell
	case "powershell", "pwsh", "cmd":
		return (*reader).windowsShell
	case "python", "pypy", "perl", "ruby", "php", "node", "nodejs", "deno", "bun", "osascript":
		return (*reader).interpreter
	case "xargs", "parallel":
		return (*reader).xargs
	case "cd", "pushd", "popd", "chdir", "set-location":
		return (*reader).cd
	case "read", "unset", "getopts", "mapfile", "shift":
		return (*reader).readVariables
	case "echo", "printf", "write-output", "write-host":
		return (*reader).echo
	case "pwd", "realpath", "readlink", "dirname", "which", "whoami", "ls", "dir", "get-childitem", "gci":
		return (*reader).namePrinter
	case "base64", "xxd", "rev", "gunzip", "zcat":
		return (*reader).decoder

	case "rm", "unlink", "rmdir", "shred", "srm", "trash", "del", "erase", "rd", "remove-item", "ri", "rimraf":
		return (*reader).remove
	case "find":
		return (*reader).find
	case "cp", "mv", "install", "ln", "rsync", "scp", "ditto", "copy", "move", "xcopy", "robocopy", "copy-item", "move-item", "rename-item":
		return (*reader).copy
	case "tar", "bsdtar", "zip", "7z", "7za", "unzip", "compress-archive":
		return (*reader).archive
	case "chmod", "chown", "chgrp", "chattr", "setfacl", "chflags":
		return (*reader).permissions
	case "dd":
		return (*reader).dd
	case "mkfs", "newfs", "mke2fs", "mkswap", "wipefs", "blkdiscard", "sgdisk", "parted", "cryptsetup", "diskutil", "format", "format-volume", "clear-disk":
		return (*reader).formatDisk
	case "tee", "sponge", "truncate", "touch", "set-content", "add-content", "out-file", "clear-content", "new-item":
		return (*reader).writer
	case "vi", "vim", "nvim", "nano", "ed", "ex", "emacs", "dos2unix", "sqlite3", "gzip", "bzip2", "xz":
		return (*reader).editor
	case "apply_patch", "applypatch", "patch":
		return (*reader).patcher
	case "cat", "head", "tail", "less", "more", "bat", "tac", "nl", "od", "hexdump", "strings", "base32", "sort", "uniq", "cut", "paste", "fold",
		"diff", "cmp", "comm", "iconv", "split", "type", "get-content", "gc", "pbcopy", "xclip":
		return (*reader).fileReader
	case "grep", "egrep", "fgrep", "rg", "ag", "ack", "sed", "gsed", "awk", "gawk", "jq", "yq", "sd", "select-string", "findstr":
		return (*reader).filter
	case "ssh-keygen", "ssh-add", "ssh-agent", "ssh-copy-id", "keychain", "stat", "test", "[", "file", "du", "wc", "mkdir", "tree", "basename",
		"sha256sum", "shasum", "md5sum", "test-path", "icacls", "man", "true", ":", "tr", "sleep":
		return (*reader).harmless

	case "curl", "wget", "http", "https", "xh", "aria2c", "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		return (*reader).webClient
	case "nc", "ncat", "netcat", "telnet", "socat":
		return (*reader).socket
	case "ssh", "sftp", "mosh", "ftp":
		return (*reader).ssh
	case "dig", "nslookup", "host", "ping", "ping6", "traceroute", "whois":
		return (*reader).lookUpHost
	case "mail", "mailx", "sendmail", "mutt":
		return (*reader).mail
	case "git":
		return (*reader).git
	case "gh", "glab", "npm", "pnpm", "yarn", "cargo", "twine", "gem", "docker", "podman", "aws", "gsutil", "gcloud", "rclone":
		return (*reader).publisher

	case "guardproof":
		return (*reader).guardproof
	case "claude", "codex", "gemini", "copilot", "cursor-agent", "opencode":
		return (*reader).client
	case "kill", "pkill", "killall", "taskkill", "stop-process", "pgrep", "pidof":
		return (*reader).kill
	case "systemctl", "launchctl", "brew", "apt", "apt-get":
		return (*reader).manager
	case "gpg", "gpg2", "security":
		return (*reader).keyring
	}
	return nil
}

func (r *reader) harmless(c invocation) string { return passOn(c.stdin) }

// otherProgram assumes that a program reads the paths and contacts the URLs
// that it is given, unless the option before one says otherwise.
func (r *reader) otherProgram(c invocation) string {
	if first(c.args) == "guard" {
		r.guardproof(c) // under another name
	}
	previous := ""
	for _, arg := range c.args {
		option, value := previous, arg
		if previous = ""; strings.HasPrefix(arg, "-") {
			previous = arg
		}
		if name, rest, ok := strings.Cut(arg, "="); ok && !strings.Contains(name, "/") {
			option, value, previous = name, rest, ""
		}
		if !strings.ContainsAny(value, `/\.`) || strings.ContainsAny(value, " \n") && !startsAsPath(value) || namesText(option) {
			continue
		}
		switch scheme, _ := cutScheme(value); {
		case scheme != "" && scheme != "file":
			r.contact(value)
		case listed("-o -out --out --output --output-file --outfile", option):
			r.touch(value, write)
		case strings.ContainsAny(value, `/\`) && !namesKeyToUse(option) && !listed("-v --volume --mount -e --env", option):
			r.touch(strings.TrimPrefix(value, "@"), read)
		}
	}
	return passOn(c.stdin)
}

// namesText is true of an option whose value is only shown, stored or matched.
func namesText(option string) bool {
	name := strings.TrimLeft(option, "-")
	return option != "" && (oneOf(name, "m", "k", "run", "grep", "filter", "ignore") || roleOfWord(name) == contentRole || roleOfWord(name) == patternRole)
}

// namesKeyToUse is true of an option that tells a program what to sign in with.
func namesKeyToUse(option string) bool {
	return oneOf(option, "-i", "-F") || containsAny(strings.ToLower(option), "key", "identity", "config", "cred", "cert", "netrc", "auth")
}
