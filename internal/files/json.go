package files

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tailscale/hujson"

	"guardproof/internal/rawjson"
)

// maxValues bounds memory, as a two-byte value takes twelve to index.
const maxValues = 20_000_000

// ReadJSON reads a JSON file, which may have comments and trailing commas.
func ReadJSON(path string, limit int64) (rawjson.Value, error) {
	text, err := ReadText(path, limit)
	if err != nil {
		return rawjson.Value{}, err
	}
	if len(text) > maxValues && rawjson.MostValues(text) > maxValues {
		return rawjson.Value{}, fmt.Errorf("%s holds more than the limit of %d values", path, maxValues)
	}
	doc, err := rawjson.ParseLoose(text)
	jsoncLine := 0
	// hujson is several times slower and has no bound on depth, so it sees
	// only the files that need it and that cannot exhaust the stack.
	if err != nil && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < 1<<19 {
		if standard, jsoncErr := hujson.Standardize(append(text, '\n')); jsoncErr == nil {
			doc, err = rawjson.ParseLoose(standard)
		} else {
			// Only its line is taken, as the rest may quote a secret.
			_, _ = fmt.Sscanf(jsoncErr.Error(), "hujson: line %d", &jsoncLine)
		}
	}
	if syntax, ok := errors.AsType[*rawjson.Error](err); ok {
		line := Line(text, syntax.Offset)
		if jsoncLine = min(jsoncLine, Line(text, len(text))); jsoncLine > line && !errors.Is(err, rawjson.ErrTooDeep) {
			// What came before was only a comment or a trailing comma.
			line, err = jsoncLine, &rawjson.Error{Cause: errors.New("syntax error")}
		}
		return doc, fmt.Errorf("%s:%d: not valid JSON: %w", path, line, err)
	}
	return doc, nil
}
