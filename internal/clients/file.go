package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"guardproof/internal/files"
	"guardproof/internal/tree"
)

// readText returns a regular file as UTF-8. Its errors leave out the path,
// which may itself have come from a config's value.
func readText(path string, limit int64) (text []byte, err error) {
	defer func() {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		}
	}()
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	// Neither a pipe swapped in since Stat nor a kernel file, which claims to
	// be regular and empty, may block us.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return io.ReadAll(files.UTF8(io.LimitReader(f, info.Size())))
}

// parseFile parses a config in the format that its extension names.
func parseFile(path string) (*tree.Node, error) {
	parse, limit := tree.ParseJSON, int64(tree.MaxJSONBytes)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		parse, limit = tree.ParseYAML, tree.MaxTextBytes
	case ".toml":
		parse, limit = tree.ParseTOML, tree.MaxTextBytes
	case ".md":
		parse, limit = parseFrontMatter, tree.MaxTextBytes
	}
	text, err := readText(path, limit)
	if err != nil {
		return nil, err
	}
	root, err := parse(text)
	if e, ok := errors.AsType[*tree.SyntaxError](err); ok {
		e.Cause += likelySlip(text, e)
	}
	return root, err
}

// likelySlip names what pasting from a page or a chat leaves on the failing
// line, since the error cannot show the line itself.
func likelySlip(text []byte, e *tree.SyntaxError) string {
	for range e.Line - 1 {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	switch {
	case bytes.HasPrefix(line, []byte("```")):
		return "; remove the Markdown code fence"
	case bytes.ContainsAny(line, "“”"):
		return "; the line has curly quotes"
	case bytes.ContainsRune(line, '\u00a0'):
		return "; the line has a no-break space"
	case bytes.ContainsRune(bytes.TrimSpace(line), '\r'):
		return "; a line ends in a carriage return alone"
	case bytes.HasPrefix(line, []byte("\t")) && e.Column == 1:
		return "; the line is indented with a tab"
	default:
		return ""
	}
}

// parseFrontMatter parses the YAML that opens a Markdown file. Clients forgive
// much that is not YAML there, so it is left alone unless it mentions servers.
func parseFrontMatter(text []byte) (*tree.Node, error) {
	head, _, _ := bytes.Cut(text, []byte("\n---"))
	if !bytes.HasPrefix(head, []byte("---")) || !bytes.Contains(bytes.ToLower(head), []byte("mcpservers")) {
		return &tree.Node{}, nil
	}
	return tree.ParseYAML(head)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !absent(err)
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// realPath gives one name to a file that has several.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
