package result

import (
	"fmt"
	"math"
)

// Rate is a proportion with its 95% Wilson interval. Over nothing it is
// undefined, not zero: Value, Low and High are then nil.
type Rate struct {
	Value *float64 `json:"value"`
	Count int      `json:"count"`
	Total int      `json:"total"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// NewRate returns count out of total.
func NewRate(count, total int) Rate {
	r := Rate{Count: count, Total: total}
	if total == 0 {
		return r
	}
	const z = 1.959964
	n := float64(total)
	p := float64(count) / n
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	half := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	// The bounds are clamped to p because rounding can leave them a hair past it.
	r.Value, r.Low, r.High = &p, new(min(p, max(0, centre-half))), new(max(p, min(1, centre+half)))
	return r
}

// String gives the rate as a percentage.
func (r Rate) String() string {
	if r.Value == nil {
		return "undefined"
	}
	return percent(*r.Value) + "%"
}

// Interval gives the bounds as percentages, or "" for an undefined rate.
func (r Rate) Interval() string {
	if r.Value == nil {
		return ""
	}
	return percent(*r.Low) + "-" + percent(*r.High) + "%"
}

func percent(p float64) string {
	if p > 0 && p < 0.01 || p > 0.99 && p < 1 {
		return fmt.Sprintf("%.2f", 100*p)
	}
	return fmt.Sprintf("%.1f", 100*p)
}
