package store

// LabRequest is what a queued lab run is to do.
type LabRequest struct {
	Guards []string `json:"guards"`
	Cases  []string `json:"test_case_ids"`
	Seed   int64    `json:"seed"`
	Mode   string   `json:"mode"`
}
