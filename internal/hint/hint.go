// Package hint attaches "the next thing to try" to an error.
package hint

import (
	"errors"
	"fmt"
)

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// With returns err with a hint. The outermost hint wins.
func With(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// Of returns the hint that err carries, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.hint
}
