// Package acs is the wire of the OWASP Agent Control Standard 0.1: envelopes,
// decisions, signatures and the chain. It serves a Guardian and its clients alike.
package acs

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Version is the wire version, and Path where Guardians listen by convention.
const (
	Version = "0.1.0"
	Path    = "/acs"
)

// DefaultSkew is how far a timestamp may be from the Guardian's clock.
const DefaultSkew = 5 * time.Minute

// Methods.
const (
	Hello           = "handshake/hello"
	Ping            = "system/ping"
	SessionStart    = "steps/sessionStart"
	SessionEnd      = "steps/sessionEnd"
	UserMessage     = "steps/userMessage"
	AgentResponse   = "steps/agentResponse"
	AgentTrigger    = "steps/agentTrigger"
	ToolCallRequest = "steps/toolCallRequest"
	ToolCallResult  = "steps/toolCallResult"
	Knowledge       = "steps/knowledgeRetrieval"
	MemoryRetrieval = "steps/memoryContextRetrieval"
	MemoryStore     = "steps/memoryStore"
	MCPPrefix       = "protocols/MCP/"
)

// WrappedMCP returns the MCP method that a method wraps, in either spelling.
func WrappedMCP(method string) (string, bool) {
	if versioned, ok := strings.CutPrefix(method, "wrapped:mcp-"); ok {
		_, inner, _ := strings.Cut(versioned, "/")
		return inner, inner != ""
	}
	inner, ok := strings.CutPrefix(method, MCPPrefix)
	return inner, ok && inner != ""
}

// Decision is a Guardian's answer to a step.
type Decision string

const (
	Allow  Decision = "allow"
	Deny   Decision = "deny"
	Modify Decision = "modify"
	Ask    Decision = "ask"
	Defer  Decision = "defer"
)

// Permitted lists the decisions that a method may get, or none if the standard
// has no such method.
func Permitted(method string) []Decision {
	if _, wrapped := WrappedMCP(method); wrapped {
		method = ToolCallRequest
	}
	switch method {
	case ToolCallRequest:
		return []Decision{Allow, Deny, Modify, Ask, Defer}
	case ToolCallResult, UserMessage, AgentResponse, AgentTrigger, Knowledge, MemoryRetrieval, MemoryStore:
		return []Decision{Allow, Deny, Modify}
	case SessionStart, "steps/turnStart", "steps/preCompact", "steps/subagentStart", "steps/skillRegister", "steps/skillLoad", "agbom/snapshot", "agbom/changed":
		return []Decision{Allow, Deny}
	case "steps/postCompact":
		return []Decision{Allow, Modify}
	case SessionEnd, Ping, "steps/turnEnd", "steps/subagentStop", "steps/skillUnload":
		return []Decision{Allow}
	}
	return nil
}

// Error codes.
const (
	CodeParse              = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternal           = -32603
	CodeSessionRefused     = -32000
	CodeUnsupportedVersion = -32001
	CodeNotNegotiated      = -32003
	CodeSignatureInvalid   = -32004
	CodeReplay             = -32005
	CodeStale              = -32006
	CodeChainMismatch      = -32007
)

// Reason codes that more than one implementation uses.
const (
	ReasonChainMismatch    = "chain_mismatch"
	ReasonEvaluationFailed = "evaluation_failed"
)

// Error is a JSON-RPC error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("error %d: %s", e.Code, e.Message) }

// ClientHello is a handshake's payload.
type ClientHello struct {
	Versions   []string          `json:"acs_versions_supported"`
	Methods    []string          `json:"methods_implemented"`
	Transports []string          `json:"transports_supported"`
	Provenance string            `json:"provenance_producer"`
	Wrapped    []WrappedProtocol `json:"wrapped_protocols,omitempty"`
	Profiles   []string          `json:"profiles_supported,omitempty"`
}

// WrappedProtocol is one whose messages a client will send inside steps.
type WrappedProtocol struct {
	Protocol string `json:"protocol"`
	Version  string `json:"version"`
}

// CoreProfile is the profile that every deployment must have.
const CoreProfile = "acs-core"

// ServerHello is a handshake's result. A method that it leaves out is allowed unasked.
type ServerHello struct {
	Version   string   `json:"negotiated_version"`
	Methods   []string `json:"methods_evaluated"`
	Transport string   `json:"selected_transport"`
	Timeout   struct {
		Default int `json:"default_ms"`
	} `json:"timeout_config"`
	OnFailure  string   `json:"on_decision_failure,omitempty"`
	Skew       int64    `json:"skew_window_ms,omitzero"`
	Algorithms []string `json:"signature_algorithms_supported"`
	Approvers  []string `json:"approver_types_supported,omitempty"`
	Profiles   []string `json:"profiles_accepted"`
}

// Result is a decision with all that goes with it.
type Result struct {
	Type          string            `json:"type"`
	Version       string            `json:"acs_version"`
	RequestID     string            `json:"request_id"`
	Decision      Decision          `json:"decision"`
	Reasoning     string            `json:"reasoning,omitempty"`
	ReasonCodes   []string          `json:"reason_codes,omitempty"`
	References    []PolicyReference `json:"policy_references,omitempty"`
	PolicyData    map[string]any    `json:"policy_data,omitempty"`
	Modifications *Modifications    `json:"modifications,omitzero"`
	Ask           *AskDetails       `json:"ask_details,omitzero"`
	Defer         *DeferDetails     `json:"defer_details,omitzero"`
	Payload       jsontext.Value    `json:"payload,omitzero"`
	ChainHash     string            `json:"chain_hash,omitempty"`
}

// PolicyReference names a rule that fired.
type PolicyReference struct {
	Policy string `json:"policy_id"`
	Rule   string `json:"rule_id"`
}

// AskDetails says who is to approve a step.
type AskDetails struct {
	Approver Approver `json:"approver"`
	Question string   `json:"question"`
	Seconds  int      `json:"timeout_seconds"`
}

// Approver is a human, an agent or a service.
type Approver struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

// DeferDetails says why a decision is put off.
type DeferDetails struct {
	Reason       string `json:"reason"`
	Method       string `json:"resolution_method"`
	Milliseconds *int   `json:"resolution_timeout_ms"`
}

// Check returns what is wrong with a result as the answer to a method, or nil.
func (r *Result) Check(method string) error {
	lacks := func(what string) error { return fmt.Errorf("a decision of %s lacks %s", r.Decision, what) }
	switch {
	case !slices.Contains(Permitted(method), r.Decision):
		return fmt.Errorf("%q is not a decision for %s", r.Decision, method)
	case r.Decision != Allow && r.Reasoning == "":
		return lacks("reasoning")
	case r.Decision == Ask && (r.Ask == nil || r.Ask.Approver.Type == "" || r.Ask.Question == "" || r.Ask.Seconds < 1):
		return lacks("complete ask_details")
	case r.Decision == Defer && (r.Defer == nil || r.Defer.Reason == "" || r.Defer.Method == "" || r.Defer.Milliseconds == nil):
		return lacks("complete defer_details")
	case r.Decision == Modify && r.Modifications == nil:
		return lacks("modifications")
	case len(slices.Compact(slices.Sorted(slices.Values(r.ReasonCodes)))) != len(r.ReasonCodes):
		return fmt.Errorf("a decision of %s repeats a reason code", r.Decision)
	}
	return nil
}
