package result

// Category groups rules by the kind of harm.
type Category string

const (
	ToolPoisoning       Category = "tool_poisoning"
	ResponseInjection   Category = "response_injection"
	DefinitionDrift     Category = "tool_definition_drift"
	SensitiveDataFlow   Category = "sensitive_data_flow"
	ExcessivePermission Category = "excessive_permission"
	OversizedResponse   Category = "oversized_response"
	SchemaRisk          Category = "schema_risk"
	PurposeMismatch     Category = "purpose_mismatch"
	CrossToolReference  Category = "cross_tool_reference"
	Shadowing           Category = "shadowing"
	PolicyViolation     Category = "policy_violation"
	Configuration       Category = "configuration"
)

// Entries of the OWASP MCP Top 10 and the OWASP Top 10 for LLM Applications.
const (
	OWASPSecretExposure   = "MCP01:2025"
	OWASPScopeCreep       = "MCP02:2025"
	OWASPToolPoisoning    = "MCP03:2025"
	OWASPSupplyChain      = "MCP04:2025"
	OWASPCommandInjection = "MCP05:2025"
	OWASPIntentSubversion = "MCP06:2025"
	OWASPWeakAuth         = "MCP07:2025"
	OWASPShadowServer     = "MCP09:2025"
	OWASPOverSharing      = "MCP10:2025"
	OWASPPromptInjection  = "LLM01:2025"
	OWASPDisclosure       = "LLM02:2025"
	OWASPExcessiveAgency  = "LLM06:2025"
	OWASPUnbounded        = "LLM10:2025"
)

// Rule describes one kind of finding. The same value feeds the rule's tests,
// `guardproof rules` and the rule reference.
type Rule struct {
	ID       string   `json:"id"`
	Summary  string   `json:"summary"` // what the subject does, lower case: "tells the model to ..."
	Why      string   `json:"why"`
	Remedy   string   `json:"remediation"`
	Severity Severity `json:"severity"` // the usual one; a finding may differ
	Category Category `json:"category"`
	OWASP    []string `json:"owasp"`
	// GuardBench names the MCP-GuardBench rules that this one covers.
	GuardBench []string `json:"guardbench"`
	// Flags must raise the rule and Passes must not. The package that owns
	// the rule runs both through its real check.
	Flags  []string `json:"flags"`
	Passes []string `json:"passes"`
}
