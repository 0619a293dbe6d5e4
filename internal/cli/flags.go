package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/result"
)

// durationFlag takes seconds or a Go duration.
type durationFlag time.Duration

func (d *durationFlag) Type() string   { return "duration" }
func (d *durationFlag) String() string { return time.Duration(*d).String() }

func (d *durationFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("give a positive number of seconds, or a duration such as 90s or 2m")
	}
	*d = durationFlag(parsed)
	return nil
}

type severityFlag result.Severity

func (s *severityFlag) Type() string   { return "severity" }
func (s *severityFlag) String() string { return result.Severity(*s).String() }
func (s *severityFlag) Set(text string) error {
	return (*result.Severity)(s).UnmarshalText([]byte(text))
}

// thresholdFlag takes a severity or "none".
type thresholdFlag inspect.Threshold

func (t *thresholdFlag) Type() string   { return "severity" }
func (t *thresholdFlag) String() string { return t.Severity.String() }

func (t *thresholdFlag) Set(text string) error {
	if t.Never = strings.EqualFold(text, "none"); t.Never {
		return nil
	}
	if err := t.Severity.UnmarshalText([]byte(text)); err != nil {
		return fmt.Errorf("%w, or none", err)
	}
	return nil
}

// parseHeaders reads "Name: value" or "Name=value". It is not a flag type,
// because the flag library repeats a rejected value in its error.
func parseHeaders(given []string) (map[string]string, error) {
	headers := map[string]string{}
	for i, header := range given {
		cut := strings.IndexAny(header, ":=")
		if cut < 0 || !httpguts.ValidHeaderFieldName(header[:cut]) || !httpguts.ValidHeaderFieldValue(header[cut+1:]) {
			return nil, hint.With(fmt.Errorf("--header number %d is not valid", i+1), `write it as --header "Name: value"`)
		}
		headers[header[:cut]] = strings.TrimSpace(header[cut+1:])
	}
	return headers, nil
}

// shareFlag holds a proportion, given as a percentage or, up to 1, as a fraction.
type shareFlag float64

func (s *shareFlag) Type() string   { return "percent" }
func (s *shareFlag) String() string { return strconv.FormatFloat(100*float64(*s), 'g', -1, 64) }

func (s *shareFlag) Set(text string) error {
	number, isPercent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || !(0 <= value && value <= 100) {
		return errors.New("give a percentage from 0 to 100, such as 80")
	}
	if isPercent || value > 1 {
		value /= 100
	}
	*s = shareFlag(value)
	return nil
}
