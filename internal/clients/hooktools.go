package clients

import (
	"cmp"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

// BuiltinTool is one of a client's own tools, as its hooks see it.
type BuiltinTool struct {
	Name string
	Can  capability.Set
	// Unhooked is set if the client asks no hook about it.
	Unhooked bool

	arguments string // each NAME, or NAME:TYPE if it is no string
}

func builtin(name string, can capability.Set, arguments string) BuiltinTool {
	return BuiltinTool{Name: name, Can: can, arguments: arguments}
}

func (t BuiltinTool) unhooked() BuiltinTool {
	t.Unhooked = true
	return t
}

// Definition describes the tool as an MCP server would, with the arguments of a usual call.
func (t BuiltinTool) Definition() rawjson.Value {
	properties, required := object{}, []string{}
	for argument := range strings.FieldsSeq(t.arguments) {
		name, kind, _ := strings.Cut(argument, ":")
		properties[name], required = object{"type": cmp.Or(kind, "string")}, append(required, name)
	}
	v, _ := rawjson.ParseLoose(encode(object{"name": t.Name, "inputSchema": object{"type": "object", "properties": properties, "required": required}}))
	return v
}

// Tool returns the built-in tool with that name.
func (c *HookContract) Tool(name string) (BuiltinTool, bool) {
	if i := slices.IndexFunc(c.Tools, func(t BuiltinTool) bool { return t.Name == name }); i >= 0 {
		return c.Tools[i], true
	}
	return BuiltinTool{}, false
}

// SideDoor is a way for text to reach the model that no tool hook can change.
type SideDoor struct {
	Name string
	// Stage is that of a hook which can still stop it, or "".
	Stage HookStage
	// Filtered is set if a shell prefix gets to see it.
	Filtered bool
}
