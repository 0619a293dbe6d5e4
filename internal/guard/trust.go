package guard

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
)

// trustPath names the note that a file is trusted, which holds the hash of its
// content at the time. Any edit thus ends the trust.
func (o Options) trustPath(file string) string {
	return filepath.Join(o.Dirs.Data, "trust", fmt.Sprintf("%x", sha256.Sum256([]byte(o.followLinks(o.absolute(file))))))
}

func contentHash(file string) (string, error) {
	content, err := os.ReadFile(file)
	return fmt.Sprintf("%x\n", sha256.Sum256(content)), err
}

func (o Options) trusts(file string) bool {
	trusted, err := os.ReadFile(o.trustPath(file))
	if err != nil {
		return false
	}
	now, err := contentHash(file)
	return err == nil && now == string(trusted)
}

func (o Options) trust(file string) error {
	hash, err := contentHash(file)
	if err != nil {
		return err
	}
	note := o.trustPath(file)
	if err := os.MkdirAll(filepath.Dir(note), dirs.Private); err != nil {
		return err
	}
	return files.Write(note, []byte(hash), 0o600)
}

// Trust lets the project's policy and pin file loosen the guard, for as long
// as they stay as they are, or with revoke ends that. It returns their paths.
func Trust(o Options, revoke bool) (paths []string, err error) {
	_, policyPath, err := readOptionalPolicy(o.absolute(ProjectPolicyName))
	if err != nil && !revoke {
		return nil, err
	}
	if policyPath != "" {
		paths = append(paths, policyPath)
	}
	if _, err := pin.Load(o.pinsPath()); !errors.Is(err, os.ErrNotExist) {
		if paths = append(paths, o.pinsPath()); err != nil && !revoke {
			return nil, err
		}
	}
	if paths == nil {
		return nil, hint.With(fmt.Errorf("this folder has neither %s nor %s", ProjectPolicyName, pin.FileName), "run it in the project's root")
	}
	for _, path := range paths {
		if revoke {
			err = os.RemoveAll(o.trustPath(path))
		} else {
			err = o.trust(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}
