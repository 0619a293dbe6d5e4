package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"guardproof/internal/credential"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
	"guardproof/internal/oauth"
)

// listSignedIn lists a remote server with its saved sign-in, if it has one, and
// judges what it says about signing in.
func (t *target) listSignedIn(ctx context.Context, endpoint mcp.Endpoint, o Options) error {
	var mu sync.Mutex
	var tokens []credential.Value
	access, err := oauth.NewStore(o.DataDir).Access(endpoint.URL, func(name, secret string) error {
		mu.Lock()
		defer mu.Unlock()
		tokens = append(tokens, credential.Value{Name: name, Text: secret, Secret: true})
		return nil
	})
	if err != nil {
		return err
	}
	err = t.list(ctx, endpoint, o.Timeout, access.Wrap)
	access.Settle()
	mu.Lock()
	if len(tokens) > 0 {
		t.hide(tokens)
	}
	mu.Unlock()

	if unsafe := access.CheckMetadata(ctx); unsafe != nil {
		evidence := unsafe.Address + " " + unsafe.Reason
		t.findings = append(t.findings, t.finding(&oauth.UnsafeMetadata, "config", "", "/"+unsafe.Field, evidence, t.redactor.Pinned(evidence)))
		if access.NeedsLogin(err) {
			return hint.With(err, "do not sign in to it: its sign-in metadata is unsafe")
		}
	} else if access.NeedsLogin(err) {
		return hint.With(err, "run %s, or give it an Authorization header", t.loginCommand(o))
	}
	return err
}

func (t *target) loginCommand(o Options) string {
	switch {
	case t.origin == typed:
		return oauth.LoginCommand(t.Declared.URL, "")
	case len(o.Configs) > 0:
		return oauth.LoginCommand(t.Name, t.file)
	}
	return oauth.LoginCommand(t.Name, "")
}

// Locate returns the configured remote server of a name, as its client would
// reach it, under the same consent as Run. With addressOnly, which says that the
// server will not be contacted, a URL that is written out needs no consent.
func Locate(ctx context.Context, o Options, name string, addressOnly bool) (mcp.Endpoint, error) {
	o.Only = []string{name}
	found, _, err := o.gather(ctx)
	if err != nil {
		return mcp.Endpoint{}, err
	}
	t, err := onlyRemote(found.targets, name)
	if err != nil {
		return mcp.Endpoint{}, err
	}
	if addressOnly && credential.References(t.Declared.URL) == "" {
		return mcp.Endpoint{URL: t.Declared.URL}, nil
	}
	t.Off = "" // a server that is switched off needs consent like any other
	if t.seekConsent(o); t.refused != nil {
		return mcp.Endpoint{}, hint.With(fmt.Errorf("server %q was not contacted: %s", name, t.refused.Why), "if you trust it, add --yes")
	}
	endpoint, err := t.resolve(ctx, o.System)
	if err != nil {
		return mcp.Endpoint{}, hint.With(fmt.Errorf("server %q %s", name, t.redactor.Text(err.Error())), "give its URL instead")
	}
	return endpoint, nil
}

// onlyRemote picks among the entries of one name. Several clients often have
// the same server, but one name for two addresses is never guessed at.
func onlyRemote(targets []*target, name string) (*target, error) {
	remote := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return t.Err != nil || t.Declared.URL == "" })
	if len(remote) == 0 {
		if i := slices.IndexFunc(targets, func(t *target) bool { return t.Err != nil }); i >= 0 {
			return nil, fmt.Errorf("server %q cannot be read from %s: %s", name, targets[i].file, targets[i].redactor.Text(targets[i].Err.Error()))
		}
		return nil, hint.With(fmt.Errorf("server %q is started by a command", name), "only a server with a URL has a sign-in")
	}
	for _, t := range remote {
		if t.Declared.URL != remote[0].Declared.URL {
			return nil, hint.With(errors.New(remote[0].file+" and "+t.file+" give that name to different servers"), "choose one with --config, or give its URL")
		}
	}
	return remote[max(slices.IndexFunc(remote, func(t *target) bool { return !t.Project }), 0)], nil
}
