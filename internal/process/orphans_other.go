//go:build !linux

package process

// AdoptOrphans does nothing here. A Windows job cannot be left, and macOS has
// no way to follow a descendant that leaves its process group.
func AdoptOrphans() (killAll func()) { return func() {} }
