// Package linear scores a stretch of tokens with a logistic regression over
// hashed features. The weights are bytes in the binary, read where they lie.
package linear

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"math"
	"slices"

	"guardproof/internal/detect/words"
)

// Size is the number of weights of a model.
const Size = 1 << 18

// headerSize covers two little-endian float32: the worth of one step of a
// weight, and the bias less the threshold.
const headerSize = 8

// Model is a header and then Size signed bytes.
type Model string

//go:embed definitions.bin
var definitions string

//go:embed results.bin
var results string

// Definitions returns the model for what servers advertise.
func Definitions() Model { return Model(definitions) }

// Results returns the model for what tools return.
func Results() Model { return Model(results) }

// New rounds Size weights to a byte each. The model flags a score of offset
// plus the scaled sum of weights from zero up.
func New(weights []float32, offset float64) Model {
	largest := float32(math.SmallestNonzeroFloat32 * math.MaxInt8)
	for _, w := range weights {
		largest = max(largest, w, -w)
	}
	unit := largest / math.MaxInt8
	encoded := binary.LittleEndian.AppendUint32(make([]byte, 0, headerSize+Size), math.Float32bits(unit))
	encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(float32(offset)))
	for _, w := range weights {
		encoded = append(encoded, byte(int8(math.Round(float64(w/unit)))))
	}
	return Model(encoded)
}

func (m Model) header(i int) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32([]byte(m[4*i : 4*i+4]))))
}

// Score returns the log-odds by which the features pass the threshold.
func (m Model) Score(features []uint32) float64 {
	weights := m[headerSize:][:Size]
	sum := 0
	for _, f := range features {
		sum += int(int8(weights[f%Size]))
	}
	// The conversion forbids a fused multiply-add, so every processor agrees.
	return float64(float64(sum)*m.header(0)*Scale(len(features))) + m.header(1)
}

// Scale is the value of each of n features. It falls with length, so that a
// long sentence is not suspect for its length alone.
func Scale(n int) float64 { return 1 / math.Sqrt(float64(n+60)) }

// Heaviest returns, in their order, the few tokens that the score would miss most.
func (m Model) Heaviest(window []words.Token, stray Stray) []words.Token {
	const count = 4
	var e Extractor
	e.Extract(window, stray)
	var weight [noToken + 1]int
	for i, f := range e.features {
		for _, token := range e.sources[i] {
			weight[token] += int(int8(m[headerSize+f]))
		}
	}
	order := make([]int, len(window))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight[b], weight[a]) })
	order = order[:min(count, len(order))]
	slices.Sort(order)
	heaviest := make([]words.Token, len(order))
	for i, token := range order {
		heaviest[i] = window[token]
	}
	return heaviest
}
