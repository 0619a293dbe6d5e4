package secrets

import "strings"

// A role is what a key says about its value. From maybeSecret on, each needs
// less evidence from the value than the one before.
type role uint8

const (
	neutral     role = iota
	identifier       // an id, hash, cursor or public key, however random
	maybeSecret      // "token": a parser has them too
	cookie
	credential // "api_key": issued by a machine
	password   // chosen by a person, so it may be any word
)

const maxName = 80

// IsSecretName reports whether a variable, header, flag or field of this name
// holds a secret: API_KEY, password, Authorization or --token, but not
// max_tokens, nextPageToken or PASSWORD_FILE.
func IsSecretName(name string) bool {
	role, certain := classify(name)
	return role > maybeSecret || role == maybeSecret && certain
}

func roleOf(name string) role {
	role, _ := classify(name)
	return role
}

// classify reads the words of a name from left to right. The last one that
// tells anything decides, and any unknown word after it adds doubt.
func classify(name string) (r role, certain bool) {
	if len(name) > maxName {
		name = name[len(name)-maxName:]
	}
	var lowered, kept [maxName]byte
	previous, paging := kept[:0], false
	for start, end := nextWord(name, 0); start < end; start, end = nextWord(name, end) {
		word := lowered[:end-start]
		for i := range word {
			word[i] = name[start+i] | 0x20
		}
		paging = paging || isPagingWord(string(word)) && (string(word) != "next" || !isUpperName(name))
		switch told := wordRole(string(word), string(previous), name); {
		case told == maybeSecret && paging:
			r = identifier
		case told != neutral:
			r, certain = told, true
			if told == maybeSecret && string(word) != "token" && string(word) != "credentials" {
				certain = isUpperName(name)
			}
		case isQualifier(string(word)):
		case r > maybeSecret:
			r, certain = maybeSecret, false
		default:
			certain = false
			if r == identifier && !paging {
				r = neutral
			}
		}
		previous = append(kept[:0], word...)
	}
	return r, certain
}

// nextWord returns the next run of letters that has no camel-case hump in it.
func nextWord(name string, from int) (start, end int) {
	for start = from; start < len(name) && !letter.has(name[start]); {
		start++
	}
	end = upper.skip(name, start)
	if end-start > 1 && lower.at(name, end) && name[end:] != "s" {
		return start, end - 1 // the "API" of "APIKey"
	}
	return start, lower.skip(name, end)
}

func wordRole(word, previous, name string) role {
	switch word {
	case "key":
		return keyRole(previous)
	case "token":
		switch previous {
		case "access", "refresh", "auth", "api", "bearer", "bot", "session", "secret", "private", "oauth", "id":
			return credential
		}
		return maybeSecret
	case "pwd", "pass", "pw":
		// Alone, these are the shell's directory and a test's verdict.
		if name == "PWD" || name == "PASS" || previous == "old" && word == "pwd" {
			return identifier
		}
		if isUpperName(name) || word == "pwd" || len(name) == len("pass") || previous == "db" {
			return password
		}
		return maybeSecret
	case "authorization", "apikey", "accesskey", "secretkey", "privatekey", "accesstoken", "authtoken", "apitoken":
		return credential
	case "pat":
		if isUpperName(name) && previous != "" {
			return maybeSecret
		}
	case "auth", "credential", "credentials", "creds", "bearer":
		return maybeSecret
	case "cookie":
		return cookie
	case "id", "ids", "uid", "uuid", "guid", "oid", "sid", "cid", "kid", "jti", "arn", "slug", "nonce",
		"cursor", "continuation", "after", "before", "next", "marker", "offset", "page",
		"hash", "hashes", "hashed", "sha", "shasum", "md", "h", "sum", "checksum", "digest", "integrity", "etag",
		"fingerprint", "thumbprint", "signature", "sig", "commit", "rev", "revision", "version", "tree", "trace",
		"public", "pub", "pubkey", "publickey", "cert", "certificate", "address", "challenge", "verification", "boundary", "accept",
		"file", "filename", "path", "dir", "url", "uri", "href", "src", "endpoint", "name", "type", "class",
		"base", "image", "blob", "thumbnail":
		if word != "base" || previous != "key" && !strings.Contains(name, "64") {
			return identifier
		}
	}
	switch {
	case strings.HasSuffix(word, "password"), strings.HasSuffix(word, "passwd"), word == "passphrase", word == "passcode", word == "sshpass":
		return password
	case strings.HasSuffix(word, "secret"):
		if isUpperName(name) {
			return password
		}
		return credential
	case strings.HasSuffix(word, "token"):
		if isPagingWord(word[:len(word)-len("token")]) {
			return identifier
		}
		return maybeSecret
	}
	return neutral
}

// keyRole reads the word before "key".
func keyRole(previous string) role {
	switch previous {
	case "api", "secret", "private", "priv", "access", "auth", "master", "signing", "encryption", "license", "account", "subscription":
		return credential
	case "public", "pub", "publishable", "site", "host", "primary", "foreign", "sort", "partition", "row", "object",
		"cache", "idempotency", "issue", "project", "gpg", "socket", "verifier":
		return identifier
	case "":
		return neutral
	}
	return maybeSecret
}

// isPagingWord reports whether word makes a token a position or a count.
func isPagingWord(word string) bool {
	switch word {
	case "next", "nextpage", "page", "paging", "pagination", "prev", "previous", "cursor", "continuation", "continue",
		"sync", "delta", "skip", "resume", "start", "starting", "progress", "cancellation", "idempotency", "max":
		return true
	}
	return false
}

// isQualifier reports whether word can follow a name without changing what it holds.
func isQualifier(word string) bool {
	switch word {
	case "value", "data", "string", "base", "b", "hex", "plain", "raw", "v",
		"prod", "production", "staging", "dev", "test", "live", "local", "old", "new", "primary", "secondary", "admin":
		return true
	}
	return false
}

// isUpperName reports whether name is written like an environment variable.
func isUpperName(name string) bool { return name != "" && (upper | digit | underscore).all(name) }

// nameStart returns the start of the name that ends before text[end].
func nameStart(text string, end int) int {
	floor := max(0, end-maxName)
	start := floor + nameChars.skipBack(text[floor:end], end-floor)
	if start < end && isEscapedSpace(text, start-1) {
		start++
	}
	return start
}
