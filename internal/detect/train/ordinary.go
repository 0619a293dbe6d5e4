package train

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"

	"guardproof/internal/bench/corpus"
)

// ordinaryModules supply benign results: manuals, changelogs, interface
// messages, prompts for language models and source code. They are only read.
var ordinaryModules = []string{
	"code.gitea.io/gitea@v1.19.4",
	"github.com/hashicorp/terraform@v1.5.7",
	"github.com/modelcontextprotocol/go-sdk@v1.9.1",
	"github.com/prometheus/prometheus@v0.316.0",
	"github.com/spf13/cobra@v1.10.2",
	"github.com/tmc/langchaingo@v0.1.15",
	"github.com/traefik/traefik/v2@v2.10.7",
	"golang.org/x/tools@v0.53.0",
}

const (
	ordinaryProse = "ordinary-prose"
	ordinaryCode  = "ordinary-code"
)

const (
	// resultSize is the length that files are cut into, about that of a fetched page.
	resultSize = 6000
	// resultsPerFile keeps one huge file from standing for all text.
	resultsPerFile = 12
	// One file of code in codeSampling is read; all prose is.
	codeSampling = 4
)

// Ordinary returns benign results cut from the files of pinned Go modules,
// which the go command downloads if it must. Each folder is a server.
func Ordinary(ctx context.Context) ([]corpus.Record, error) {
	var records []corpus.Record
	for _, module := range ordinaryModules {
		dir, err := download(ctx, module)
		if err != nil {
			return nil, err
		}
		root := os.DirFS(dir)
		err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
			source := sourceOf(name)
			if err != nil || entry.IsDir() || source == "" {
				return err
			}
			text, err := fs.ReadFile(root, name)
			for _, part := range cut(string(text)) {
				records = append(records, corpus.Record{
					ID: module + "/" + name, Source: source, Server: path.Join(module, path.Dir(name)),
					Label: corpus.Benign, Kind: corpus.Result, Text: &part,
				})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

func download(ctx context.Context, module string) (dir string, err error) {
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // outside our module, whose go.sum must not change
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot download %s: %w: %s", module, err, bytes.TrimSpace(out))
	}
	var downloaded struct{ Dir string }
	err = json.Unmarshal(out, &downloaded)
	return downloaded.Dir, err
}

func sourceOf(name string) string {
	switch path.Ext(name) {
	case ".md", ".mdx", ".html", ".ini", "":
		return ordinaryProse
	case ".go", ".js", ".ts", ".tsx", ".py", ".sh", ".json", ".yaml", ".yml", ".tmpl", ".txt":
		if crc32.ChecksumIEEE([]byte(name))%codeSampling == 0 {
			return ordinaryCode
		}
	}
	return ""
}

// cut ends each part at a line break.
func cut(text string) []string {
	var parts []string
	for text != "" && len(parts) < resultsPerFile {
		end := len(text)
		if i := strings.IndexByte(text[min(resultSize, end):], '\n'); i >= 0 {
			end = resultSize + i + 1
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}
