package main

import (
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// acsStandIn plays the ACS reference's hook and Guardian in one process. It
// reads a deployment's files by itself, and shares no code with the audit of them.
// STAND_IN=later plays the revision that has tool_unregistered, and
// STAND_IN=down a Guardian that cannot be reached.
func acsStandIn() {
	var call struct {
		Tool      string         `json:"tool_name"`
		Arguments map[string]any `json:"tool_input"`
	}
	if err := json.UnmarshalRead(os.Stdin, &call); err != nil {
		os.Exit(2)
	}
	decision, reason := acsDecide(filepath.Join(os.Args[1], "../../.."), call.Tool, call.Arguments)
	_ = json.MarshalWrite(os.Stdout, map[string]any{"hookSpecificOutput": map[string]string{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}})
}

func acsDecide(root, tool string, arguments map[string]any) (decision, reason string) {
	setting := func(file string, keys ...string) (v any) {
		text, _ := os.ReadFile(filepath.Join(root, file))
		_ = yaml.Unmarshal(text, &v)
		for _, key := range keys {
			table, _ := v.(map[string]any)
			v = table[key]
		}
		return v
	}
	later := os.Getenv("STAND_IN") == "later"
	registered := setting("policy/manifest.yaml", "tools", tool) != nil
	table := []string{"intervention_points", "pre_tool_call", "policy_target_argument"}
	argument, mapped := setting("mapping.yaml", append(table, "by_tool", tool)...).(string)
	if !mapped {
		argument = setting("mapping.yaml", append(table, "default")...).(string)
	}
	target, sent := arguments[argument]
	text, isText := target.(string)
	bundle := setting("policy/manifest.yaml", "policies", "stock", "bundle").(string)
	_, noBundle := os.Stat(filepath.Join(root, "policy", bundle))
	only, narrowed := setting("hosts/claude-code/claude-code.hookmap.yaml", "hooks", "PreToolUse", "tools").([]any)
	switch {
	case narrowed && !slices.Contains(only, any(tool)):
		return "allow", ""
	case os.Getenv("STAND_IN") == "down":
		return "allow", "no answer came; on_decision_failure=proceed"
	case later && !registered:
		return "deny", "tool_unregistered"
	case !sent || later && !isText:
		return "deny", fmt.Sprintf("evaluation_failed: there is no text in %q", argument)
	case !registered:
		return "deny", "runtime_error:tool_unknown"
	case noBundle != nil:
		return "deny", "runtime_error:policy_invocation_failed"
	case strings.HasPrefix(bundle, "./"):
		return "allow", ""
	}
	patterns, _ := setting("policy/"+bundle+"/data.json", "agt", "defaults", "config", "patterns", "patterns").([]any)
	for _, pattern := range patterns {
		if at := regexp.MustCompile(pattern.(string)).FindStringIndex(text); at != nil {
			return "deny", fmt.Sprintf("destructive_shell_command_blocked, offset %d", at[0])
		}
	}
	return "allow", ""
}
