package guard

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/pin"
)

// A user has a pin file for each server, made on first use, and beside it a
// file in the same format with the definitions that await approval.
const (
	pinsFolder    = "pins"
	pendingFolder = "pending"
)

func (o Options) serverFile(folder, server string) string {
	readable := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '-'
		}
		return r
	}, server)
	return filepath.Join(o.Dirs.Data, folder, fmt.Sprintf("%.40s-%.4x.json", readable, sha256.Sum256([]byte(server))))
}

// loadSnapshot returns what a server's file holds, and whether there is one.
func (o Options) loadSnapshot(folder, server string) (pin.Snapshot, bool, error) {
	file, err := pin.Load(o.serverFile(folder, server))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(file.Pins) == 0 {
		return pin.Snapshot{}, false, nil
	} else if err != nil {
		return pin.Snapshot{}, false, err
	}
	return file.Pins[0].Snapshot, true, nil
}

func (o Options) saveSnapshot(folder, server string, snapshot pin.Snapshot) error {
	path := o.serverFile(folder, server)
	if folder == pendingFolder && len(snapshot.Tools)+len(snapshot.Prompts)+len(snapshot.Instructions) == 0 {
		return os.RemoveAll(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), dirs.Private); err != nil {
		return err
	}
	return (&pin.File{Pins: []pin.Pin{{Name: server, Snapshot: snapshot}}}).Save(path, 0o600)
}

// everyPin returns the pins in a folder. One that cannot be read fails its own
// server, not the others, so they come with the error.
func (o Options) everyPin(folder string) (all []pin.Pin, unread error) {
	entries, _ := os.ReadDir(filepath.Join(o.Dirs.Data, folder))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if file, err := pin.Load(filepath.Join(o.Dirs.Data, folder, entry.Name())); err == nil {
			all = append(all, file.Pins...)
		} else if !errors.Is(err, fs.ErrNotExist) {
			unread = err
		}
	}
	return all, unread
}

// lockPins runs change while no other process reads or writes this server's pins.
func (o Options) lockPins(server string, change func() error) error {
	if err := os.MkdirAll(filepath.Join(o.Dirs.Data, pinsFolder), dirs.Private); err != nil {
		return err
	}
	return files.Locked(o.serverFile(pinsFolder, server)+".lock", func(*os.File) error { return change() })
}

// projectPins returns the project's pin file, which is empty if there is none,
// and whether the user trusts it. Naming a file is trusting it.
func (o Options) projectPins() (*pin.File, bool, error) {
	file, err := pin.Load(o.pinsPath())
	if errors.Is(err, fs.ErrNotExist) && o.Pins == "" {
		return new(pin.File), false, nil
	}
	return file, err == nil && (o.Pins != "" || o.trusts(o.pinsPath())), err
}

// HasProxied reports whether a server has been through a proxy of this user's.
func (g *Guard) HasProxied(server string) bool {
	_, err := os.Stat(g.options.serverFile(pinsFolder, server))
	return err == nil
}
