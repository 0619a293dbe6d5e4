package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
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
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		if o.json {
			if flags.Changed("format") && !strings.EqualFold(o.name, "json") {
				return errors.New("--json and --format ask for different formats")
			}
			o.name = "json"
		}
		if err := o.checkFile(flags, args); err != nil {
			return err
		}
		o.format, err = report.Choose(o.name, o.file, o.offered)
		return errors.Join(err, saving.check())
	}
	return o
}

// checkFile refuses a file that cannot be written, or that the command reads.
func (o *output) checkFile(flags *pflag.FlagSet, args []string) error {
	if o.file == "" || o.file == "-" {
		return nil
	}
	if files.CheckFolder(filepath.Dir(o.file)) != nil {
		return fmt.Errorf("cannot write %s: its folder does not exist", o.file)
	}
	target, _ := os.Stat(o.file) // nil if it is new
	if target != nil && target.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder", o.file)
	}
	if target == nil || !target.Mode().IsRegular() {
		return nil
	}
	inputs := append([]string{pin.FileName}, args...)
	flags.Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			inputs = append(inputs, list.GetSlice()...)
		} else if flag.Name != "output" && flag.Name != "compare" { // a report may replace its baseline
			inputs = append(inputs, flag.Value.String())
		}
	})
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return hint.With(fmt.Errorf("--output would overwrite %s, which is an input", input), "give the result a file of its own")
		}
	}
	return nil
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
