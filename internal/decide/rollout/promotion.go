package rollout

import (
	"encoding/json"
	"slices"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// A gate is a place at which a rollout waits for a person.
const (
	// GateSelector lies before the first wave, if a staged selector matches no member.
	GateSelector = "selector"
	// GateRetry follows an abort.
	GateRetry = "retry"
)

// GateOf lies before a manual wave.
func GateOf(wave string) string { return "wave/" + wave }

// GatePast follows a wave of which no member is Ready.
func GatePast(wave string) string { return "past/" + wave }

// Promotion is the content of v1.AnnotationPromotion. This is a stored format: fields may only be added.
type Promotion struct {
	// Change is the one for which Gates are open or, with Full, nothing is waited for.
	Change string   `json:"change,omitempty"`
	Gates  []string `json:"gates,omitempty"`
	Full   bool     `json:"full,omitempty"`
	// Aborted names staged sources that are to reach no member.
	Aborted string `json:"aborted,omitempty"`
}

// PromotionOf reads a policy's. One that cannot be read opens nothing.
func PromotionOf(policy *v1.GeneratingPolicy) (p Promotion) {
	if json.Unmarshal([]byte(policy.Annotations[v1.AnnotationPromotion]), &p) != nil {
		return Promotion{}
	}
	return p
}

// For returns the part that holds for a change.
func (p Promotion) For(change string) Promotion {
	if p.Change != change {
		return Promotion{Aborted: p.Aborted}
	}
	return p
}

// Opens reports whether a gate is open.
func (p Promotion) Opens(gate string) bool { return slices.Contains(p.Gates, gate) }

// String is empty if it says nothing.
func (p Promotion) String() string {
	if p.Change == "" && p.Aborted == "" {
		return ""
	}
	encoded, _ := json.Marshal(p) // it holds only strings and a bool
	return string(encoded)
}
