package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/files"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/runs"
)

// output is the flags that say how and where a result is written.
type output struct {
	name, file string
	json       bool
	format     report.Format
	offered    []report.Format
	keep       func([]runs.Report)
}

// addOutput gives a command the formats of reports like sample. They are
// checked before the command runs, so that a slip does not waste the run.
func addOutput(cmd *cobra.Command, sample report.Report) *output {
	o := &output{offered: report.Formats(sample)}
	flags := cmd.Flags()
	flags.StringVar(&o.name, "format", "", "one of "+report.List(o.offered)+" (default: by the extension of --output, else text)")
	flags.StringVarP(&o.file, "output", "o", "", "write the result to `FILE`")
	flags.BoolVar(&o.json, "json", false, "the same as --format json")
	settings(cmd, "format")
	saving := &saving{noSave: true}
	if runs.In(sample) != nil {
		saving = addSaving(cmd)
	}
	o.keep = func(reports []runs.Report) { saving.keep(cmd.Context(), reports) }
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if o.json {
			if flags.Changed("format") && !strings.EqualFold(o.name, "json") {
				return errors.New("--json and --format ask for different formats")
			}
			o.name = "json"
		}
		if o.file != "" {
			if _, err := os.Stat(filepath.Dir(o.file)); err != nil {
				return fmt.Errorf("cannot write %s: its folder does not exist", o.file)
			}
		}
		o.format, err = report.Choose(o.name, o.file, o.offered)
		return errors.Join(err, saving.check())
	}
	return o
}

// write renders a result and returns the exit that its outcome calls for.
func (o *output) write(r report.Report, outcome result.Outcome) error {
	defer o.keep(runs.In(r))
	toFile := o.file != "" && o.file != "-"
	var screen report.Screen
	if !toFile {
		screen = screenOf(os.Stdout)
	}
	content, err := report.Render(r, o.format, screen)
	if err != nil {
		return err
	}
	if toFile {
		if err = files.Write(o.file, content, 0o600); err == nil {
			say(string(outcome), "wrote "+o.file)
		}
	} else {
		_, err = os.Stdout.Write(content)
	}
	if err != nil {
		return err
	}
	return exitFor(outcome)
}
