package pin

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"

	"guardproof/internal/rawjson"
)

const guardBenchFormat = "mcp-guardbench-pins"

// guardBenchFields pairs each field that MCP-GuardBench keeps with its MCP name.
var guardBenchFields = [...][2]string{
	{"name", "name"}, {"title", "title"}, {"description", "description"}, {"input_schema", "inputSchema"},
	{"output_schema", "outputSchema"}, {"annotations", "annotations"}, {"meta", "_meta"},
}

// importGuardBench checks every hash in the file and converts its pins.
// Numbers keep their spelling, so the hashes of Python's JSON are reproduced.
func importGuardBench(doc rawjson.Value) (*File, error) {
	if doc.Get("servers").Kind() != rawjson.Object {
		return nil, errors.New(`it has no "servers" object`)
	}
	digest := func(v rawjson.Value) string { return hash(canonical{}.append(nil, v, "", false)) }
	file := &File{Imported: true}
	for name, server := range doc.Get("servers").Members() {
		snapshot := server.Get("snapshot")
		p := Pin{Name: name.Text(), Scope: GuardBench, Tools: map[string]jsontext.Value{}}
		p.Identity = Identity{snapshot.Get("identity", "name").Text(), snapshot.Get("identity", "version").Text()}
		hashes := members(snapshot.Get("tool_hashes"))
		for toolName, tool := range snapshot.Get("normalized_tools").Members() {
			if digest(tool) != hashes[toolName.Text()].Text() {
				return nil, fmt.Errorf("the hash of tool %q of server %q does not match its definition", toolName.Text(), p.Name)
			}
			p.Tools[toolName.Text()] = Definition(guardBenchTool(tool, 0), nil)
		}
		all := parse(fmt.Appendf(nil, `{"tools":%s}`, snapshot.Get("tool_hashes").Raw()))
		if len(hashes) != len(p.Tools) || digest(all) != snapshot.Get("snapshot_hash").Text() {
			return nil, fmt.Errorf("the snapshot hash of server %q does not match its tools", p.Name)
		}
		file.Pins = append(file.Pins, p)
	}
	return file, nil
}

// asGuardBenchSees reduces a live tool to what MCP-GuardBench would have kept.
func asGuardBenchSees(tool rawjson.Value) rawjson.Value { return guardBenchTool(tool, 1) }

// guardBenchTool reads the kept fields under one column of guardBenchFields,
// and returns them as an MCP tool without the empty ones.
func guardBenchTool(tool rawjson.Value, column int) rawjson.Value {
	var fields [][]byte
	for _, names := range guardBenchFields {
		v := tool.Get(names[column])
		if names[1] == "annotations" {
			v = knownAnnotations(v)
		}
		raw := normal(v)
		if !v.Exists() || string(raw) == "{}" || v.Kind() == rawjson.String && squeeze(v.Text()) == "" {
			if names[1] != "inputSchema" {
				continue
			}
			raw = []byte(`{"type":"object"}`)
		}
		fields = append(fields, fmt.Appendf(nil, "%q:%s", names[1], raw))
	}
	return object(fields)
}

// knownAnnotations drops what the Python SDK drops: nulls and unknown keys.
func knownAnnotations(annotations rawjson.Value) rawjson.Value {
	var fields [][]byte
	for _, name := range []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		if v := annotations.Get(name); v.Exists() {
			fields = append(fields, fmt.Appendf(nil, "%q:%s", name, v.Raw()))
		}
	}
	return object(fields)
}

func object(fields [][]byte) rawjson.Value {
	return parse(fmt.Appendf(nil, "{%s}", bytes.Join(fields, []byte(","))))
}
