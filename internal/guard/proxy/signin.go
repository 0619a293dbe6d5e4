package proxy

import (
	"errors"

	"guardproof/internal/oauth"
)

// withLogin adds the command to run to a failure that signing in could end. It
// goes in the message, as a client shows nothing else.
func (p *Proxy) withLogin(err error) error {
	if p.access == nil || !p.access.NeedsLogin(err) {
		return err
	}
	return errors.New(err.Error() + "; sign in with: " + oauth.LoginCommand(p.endpoint.URL, ""))
}

// settleSignIn keeps the process alive until a renewed token is saved.
func (p *Proxy) settleSignIn() {
	if p.access != nil {
		p.access.Settle()
	}
}
