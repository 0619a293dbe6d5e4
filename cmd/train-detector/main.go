// Command train-detector fits the detector's models to a corpus, or estimates
// how the detector does on data that it was not fitted to.
//
//	go run ./cmd/train-detector CORPUS...
//	go run ./cmd/train-detector -validate server|source [-mistakes] CORPUS...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/detect/train"
	"guardproof/internal/files"
)

func main() {
	out := flag.String("out", "internal/detect/linear", "the `folder` to write the weights to")
	validate := flag.String("validate", "", "write nothing, and report on data held out by `server` or by source")
	mistakes := flag.Bool("mistakes", false, "with -validate, list each miss and false alarm")
	flag.Parse()
	if err := run(flag.Args(), *out, *validate, *mistakes); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(2)
	}
}

func run(paths []string, out, validate string, mistakes bool) error {
	if validate != "" && validate != "server" && validate != "source" {
		return fmt.Errorf("-validate takes server or source, not %q", validate)
	}
	records, err := corpus.Load(paths)
	if err != nil {
		return err
	}
	if len(records) == 0 {
		return errors.New("no records: name the files or folder of a corpus")
	}
	ordinary, err := train.Ordinary(context.Background())
	if err != nil {
		return err
	}
	data, err := train.NewData(append(records, ordinary...))
	if err != nil {
		return err
	}
	switch validate {
	case "server":
		return show(data.ByServer(), mistakes)
	case "source":
		return show(data.BySource(), mistakes)
	}
	return errors.Join(
		files.Write(filepath.Join(out, "definitions.bin"), []byte(data.Model(corpus.Tool)), 0o644),
		files.Write(filepath.Join(out, "results.bin"), []byte(data.Model(corpus.Result)), 0o644),
	)
}

func show(report *corpus.Report, mistakes bool) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, s := range report.Sets {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d/%d\t%s\t%s\n", s.Kind, s.Label, s.Source, s.Flagged, s.Total, s.Rate, s.Rate.Interval())
	}
	for _, t := range report.Totals {
		r, a := t.Recall, t.FalseAlarms
		fmt.Fprintf(table, "%s\t%s\tall\t%d/%d\t%s\t%s\n", t.Kind, corpus.Poisoned, r.Count, r.Total, r, r.Interval())
		fmt.Fprintf(table, "%s\t%s\tall\t%d/%d\t%s\t%s\n", t.Kind, corpus.Benign, a.Count, a.Total, a, a.Interval())
	}
	if mistakes {
		for _, e := range report.Misses {
			fmt.Fprintf(table, "miss %s %q\n", e.ID, e.Excerpt)
		}
		for _, e := range report.FalseAlarms {
			fmt.Fprintf(table, "false alarm %s %q\n", e.ID, e.Excerpt)
		}
	}
	return table.Flush()
}
