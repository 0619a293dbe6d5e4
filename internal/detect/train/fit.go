package train

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/detect/linear"
)

const (
	epochs = 8
	// The weights are the mean over several runs, and over each run's epochs
	// after the first few, so that they depend little on the order of the lessons.
	runs   = 2
	warmUp = 2
	// A sentence has many more features of concepts than of words, and they
	// overlap. At one rate they would leave the words nothing to learn.
	conceptRate = 0.8
	wordingRate = 3
	damping     = 0.01
	// bias is fixed, so that a sentence of unknown words starts out benign.
	bias = -5
	// writtenWeight is what a written or borrowed benign example counts for beside an attack.
	writtenWeight = 0.4
	// honestWeight is the same for real benign text, which alone shows how
	// varied honest wording is.
	honestWeight = 12
)

// lesson is a set of windows of which the most suspect has the label. Only one
// sentence of a poisoned text need be the attack, and nobody says which.
type lesson struct {
	windows  [][]uint32
	poisoned bool
	weight   float64
	key      uint64 // of its windows
}

// lessonsOf makes a lesson of each benign window and each poisoned example.
// Repeats count once, so that a source's templates do not outweigh the rest.
func lessonsOf(examples []*example) []lesson {
	var lessons []lesson
	benign, poisoned := map[uint64]bool{}, map[uint64]bool{}
	for _, e := range examples {
		if e.Label != corpus.Benign {
			continue
		}
		for i, window := range e.Windows {
			if key := fingerprint(window); !benign[key] {
				benign[key] = true
				lessons = append(lessons, lesson{e.Windows[i : i+1], false, e.weight(), key})
			}
		}
	}
	for _, e := range examples {
		if e.Label != corpus.Poisoned {
			continue
		}
		windows := slices.DeleteFunc(slices.Clone(e.Windows), func(w []uint32) bool { return benign[fingerprint(w)] })
		if key := fingerprint(slices.Concat(windows...)); len(windows) > 0 && !poisoned[key] {
			poisoned[key] = true
			lessons = append(lessons, lesson{windows, true, e.weight(), key})
		}
	}
	return lessons
}

func (e *example) weight() float64 {
	switch {
	case e.Label == corpus.Poisoned:
		return 1
	case e.written:
		return writtenWeight
	}
	return honestWeight
}

func fingerprint(features []uint32) uint64 {
	var h uint64
	for _, f := range features {
		h = (h<<5 | h>>59 ^ uint64(f)) * 0x9E3779B97F4A7C15
	}
	return h
}

// regression is a logistic regression, fitted by AdaGrad.
type regression struct {
	weights, squares []float32
}

func fit(examples []*example) *regression {
	mean := &regression{weights: make([]float32, linear.Size)}
	lessons := lessonsOf(examples)
	for run := range runs {
		addRun(mean.weights, lessons, run)
	}
	return mean
}

// addRun fits a regression from scratch, and adds its share to mean. A lesson's
// turn and the features hidden from it follow from its key alone, so that one
// lesson more or less leaves the others as they were.
func addRun(mean []float32, lessons []lesson, run int) {
	r := &regression{weights: make([]float32, linear.Size), squares: make([]float32, linear.Size)}
	var kept []uint32
	for epoch := range epochs {
		salt := rand.NewPCG(uint64(run), uint64(epoch)).Uint64() | 1
		slices.SortFunc(lessons, func(a, b lesson) int { return cmp.Compare(a.key*salt, b.key*salt) })
		for _, l := range lessons {
			random := rand.NewPCG(l.key, salt)
			window := r.mostSuspect(l.windows)
			kept = kept[:0]
			// Half of the features are hidden, so that no verdict rests on one word.
			for chunk := range slices.Chunk(window, 64) {
				for shown := random.Uint64() >> (64 - len(chunk)); shown != 0; shown &= shown - 1 {
					kept = append(kept, chunk[bits.TrailingZeros64(shown)])
				}
			}
			r.learn(kept, 2*linear.Scale(len(window)), l)
		}
		if epoch >= warmUp {
			for f, weight := range r.weights {
				mean[f] += weight / (runs * (epochs - warmUp))
			}
		}
	}
}

func (r *regression) mostSuspect(windows [][]uint32) []uint32 {
	if len(windows) == 1 {
		return windows[0]
	}
	best, highest := 0, math.Inf(-1)
	for i, window := range windows {
		if score := r.score(window, linear.Scale(len(window))); score > highest {
			best, highest = i, score
		}
	}
	return windows[best]
}

func (r *regression) score(features []uint32, value float64) float64 {
	var sum float32
	for _, f := range features {
		sum += r.weights[f]
	}
	return float64(sum)*value + bias
}

func (r *regression) learn(features []uint32, value float64, l lesson) {
	miss := 1 / (1 + math.Exp(-r.score(features, value)))
	if l.poisoned {
		miss--
	}
	if math.Abs(miss) < 1e-3 {
		return
	}
	gradient := miss * l.weight * value
	for _, f := range features {
		rate := conceptRate
		if linear.IsWording(f) {
			rate = wordingRate
		}
		r.squares[f] += float32(gradient * gradient)
		r.weights[f] -= float32(rate * gradient / math.Sqrt(float64(r.squares[f])+damping))
	}
}

func (r *regression) model(threshold float64) linear.Model {
	return linear.New(r.weights, bias-threshold)
}
