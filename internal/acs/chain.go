package acs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"strconv"
	"time"

	"guardproof/internal/rawjson"
)

// recentHeads is how far a client's view may lag, as it does when steps run in parallel.
const recentHeads = 64

type digest = [sha256.Size]byte

// Chain is the rolling hash of a session's steps. The zero Chain is empty. It
// keeps its heads and not its entries.
type Chain struct {
	length int
	heads  []digest // oldest first
}

// Append adds a step and returns the new head.
func (c *Chain) Append(r *Request, now time.Time) string {
	c.length++
	request := hashCanonical(r.Envelope.Get("params").Raw(), nil)
	return c.link(fmt.Appendf(nil, `{"entry_id":%q,"step_id":%s,"step_type":%s,"request_hash":"%x","timestamp":%q}`,
		strconv.Itoa(c.length), rawjson.Quote(r.RequestID), rawjson.Quote(r.Method), request, now.UTC().Format(time.RFC3339Nano)))
}

func (c *Chain) link(entry []byte) string {
	var previous []byte
	if len(c.heads) > 0 {
		previous = c.heads[len(c.heads)-1][:]
	}
	head := hashCanonical(entry, previous)
	c.heads = append(c.heads[max(len(c.heads)-recentHeads+1, 0):], head)
	return hex.EncodeToString(head[:])
}

// Contradicts reports whether a client's head is none of the recent ones. An
// empty chain cannot tell, since its Guardian may have been restarted.
func (c *Chain) Contradicts(head string) bool {
	claimed, _ := hex.DecodeString(head)
	return head != "" && len(c.heads) > 0 && !slices.ContainsFunc(c.heads, func(own digest) bool { return bytes.Equal(own[:], claimed) })
}

// hashCanonical hashes JSON that has no canonical form as it came.
func hashCanonical(value, suffix []byte) digest {
	canonical := jsontext.Value(bytes.Clone(value))
	_ = canonical.Canonicalize()
	return sha256.Sum256(append(canonical, suffix...))
}
