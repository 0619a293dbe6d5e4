package policy

import (
	jsonv1 "encoding/json"
	"encoding/json/v2"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// JudgeToolResult is JudgeResult with the policy's options for the result of
// an MCP tool: its schema and its size. value may also be a task that holds it.
func (e *Engine) JudgeToolResult(c *Call, value rawjson.Value) Verdict {
	output := func() rawjson.Value {
		if value.Get("taskId").Exists() && value.Get("result").Exists() && !value.Get("content").Exists() {
			return value.Get("result")
		}
		return value
	}
	var schema rawjson.Value
	if c.Standing != nil && (e.results.EnforceSchema || e.results.MaxBytes > 0) {
		schema = c.Standing.shown().Get("outputSchema")
	}
	final := output().Get("content").Exists() || output().Get("structuredContent").Exists()
	if e.results.EnforceSchema && schema.Exists() && final && output().Get("isError").Kind() != rawjson.True {
		if d, ok := e.checkSchema(schema, output().Get("structuredContent")); !ok {
			return Verdict{Decision: d}
		}
	}
	v := e.JudgeResult(c, value)
	if limit := e.results.MaxBytes; limit > 0 && final && v.Action != result.Deny && len(value.Raw()) > limit {
		if v.Replacement != nil {
			value, _ = rawjson.ParseLoose(v.Replacement) // our own edit of valid JSON
		}
		if cut, size := shorten(output(), limit, schema.Exists()); cut != nil {
			v.add(e.decide(result.Redact, &oversizedResult, fmt.Sprintf("%d bytes, over the limit of %d", size, limit)))
			v.Replacement = value.Edited(rawjson.Edit{Old: output(), New: cut})
		}
	}
	return v
}

// checkSchema never follows a $ref outside the schema: the library has no loader.
func (e *Engine) checkSchema(declared, content rawjson.Value) (result.Decision, bool) {
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	err := jsonv1.Unmarshal(declared.Raw(), &schema)
	if err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		d := e.decide(result.Deny, &schemaViolation, err.Error())
		d.Class, d.Reason = result.ByConfiguration, "The policy enforces output schemas, and this tool's cannot be read. Tell the user."
		return d, false
	}
	var instance any
	if json.Unmarshal(content.Raw(), &instance) != nil || resolved.Validate(instance) != nil {
		return e.decide(result.Deny, &schemaViolation, "structuredContent"), false // the library's error would quote the result
	}
	return allowed, true
}

// shorten returns a result whose text fits the limit, notice included, or nil
// if it fits already. Images and sounds stay.
func shorten(value rawjson.Value, limit int, needsStructure bool) (cut []byte, size int) {
	var text strings.Builder
	var blocks []byte
	for block := range value.Get("content").Items() {
		if kind := block.Get("type").Text(); kind == "image" || kind == "audio" {
			blocks = append(append(blocks, ','), block.Raw()...)
		} else if kind == "text" {
			text.WriteString(block.Get("text").Text())
		} else {
			text.Write(block.Raw())
		}
	}
	structured := value.Get("structuredContent").Raw()
	if size = max(text.Len(), len(structured)); size <= limit {
		return nil, size
	}
	if text.Len() == 0 {
		text.Write(structured)
	}
	notice := fmt.Sprintf("\n[guardproof cut this result from %d bytes. Ask for less, and do not write it back as if it were whole.]", size)
	kept := strings.ToValidUTF8(text.String()[:min(text.Len(), limit-len(notice))], "")
	// A client rejects a success that lacks the structure its schema promises.
	isError := needsStructure || value.Get("isError").Kind() == rawjson.True
	return fmt.Appendf(nil, `{%s"content":[{"type":"text","text":%s}%s],"isError":%t}`, resultType(value), rawjson.Quote(kept+notice), blocks, isError), size
}

func resultType(value rawjson.Value) string {
	if value.Get("resultType").Exists() {
		return `"resultType":"complete",`
	}
	return ""
}
