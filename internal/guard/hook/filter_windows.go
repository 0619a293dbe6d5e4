package hook

import (
	"errors"

	"guardproof/internal/guard"
)

var errNoFilter = errors.New("guard filter does not run on Windows")

// Filter is for the shell prefix, which guard install does not set on Windows.
func Filter(guard.Options, string, string) (int, error) { return 0, errNoFilter }

// FilterStdin is as Filter.
func FilterStdin(guard.Options) error { return errNoFilter }
