package audit

import (
	"encoding/hex"
	"fmt"
	"slices"
)

// Change is a way to tamper with the log.
type Change string

const (
	Edited    Change = "edited"
	Removed   Change = "removed"
	Inserted  Change = "inserted"
	Reordered Change = "reordered"
	HeadLost  Change = "head_lost"
)

// Break is the first place where the log is not as it was written.
type Break struct {
	Change  Change `json:"change"`
	Seq     uint64 `json:"seq"` // the entry that was due there
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitzero"`
	Summary string `json:"summary"`
}

// Chain is what Verify found.
type Chain struct {
	Verified int    `json:"verified"`            // entries before any break
	Dropped  uint64 `json:"dropped"`             // older entries that rotation deleted
	LastHash string `json:"last_hash,omitempty"` // of the last verified entry
	Break    *Break `json:"break,omitempty"`
}

// Verify follows the chain from its oldest entry to the head record.
func (s *Snapshot) Verify() Chain {
	at, broken := s.walk()
	chain := Chain{Verified: int(at.Seq - s.head.dropped.Seq), Dropped: s.head.dropped.Seq, Break: broken}
	if chain.Verified > 0 {
		chain.LastHash = hex.EncodeToString(at.Hash[:])
	}
	return chain
}

// walk returns the last link that holds.
func (s *Snapshot) walk() (link, *Break) {
	at := s.head.dropped
	if s.head.restarted || !s.headIntact && len(s.lines) > 0 {
		return at, &Break{Change: HeadLost, Seq: 1, Summary: HeadName + ", which records where the log ends, was removed or damaged"}
	}
	for i, l := range s.lines {
		next, ok := at.follow(l.text)
		switch {
		case ok && (next.Seq != s.head.last.Seq || next == s.head.last):
			at = next
		case ok:
			return at, l.broken(Edited, next.Seq, "entry %d, or one before it, was edited and hashed again")
		case i == len(s.lines)-1 && at.Seq >= s.head.last.Seq && at.isTorn(l.text):
			return at, nil
		case at.Seq >= s.head.last.Seq:
			return at, l.broken(Inserted, at.Seq+1, "a line was added at the end, where entry %d was due")
		default:
			return at, diagnose(at, s.lines[i:])
		}
	}
	if at.Seq < s.head.last.Seq {
		return at, &Break{Change: Removed, Seq: at.Seq + 1, Summary: removed(at.Seq+1, s.head.last.Seq) + " from the end"}
	}
	return at, nil
}

// diagnose says why rest does not begin with the entry after at.
func diagnose(at link, rest []line) *Break {
	here, due := rest[0], at.Seq+1
	seqAt := func(i int) uint64 {
		if i >= len(rest) {
			return 0
		}
		e, _ := rest[i].entry()
		return e.Seq
	}
	found := seqAt(0)
	comesLater := slices.ContainsFunc(rest[1:], func(l line) bool { _, ok := at.follow(l.text); return ok })
	switch {
	case comesLater && found > due:
		return here.broken(Reordered, due, "entry %d was moved, or a later one put before it")
	case comesLater:
		return here.broken(Inserted, due, "a line was inserted before entry %d")
	case found > due && seqAt(1) != due+1:
		return &Break{Change: Removed, Seq: due, File: here.file, Line: here.number, Summary: removed(due, found-1)}
	}
	return here.broken(Edited, due, "entry %d was edited")
}

func (l line) broken(change Change, seq uint64, format string) *Break {
	return &Break{Change: change, Seq: seq, File: l.file, Line: l.number, Summary: fmt.Sprintf(format, seq)}
}

func removed(first, last uint64) string {
	if first == last {
		return fmt.Sprintf("entry %d was removed", first)
	}
	return fmt.Sprintf("entries %d to %d were removed", first, last)
}
