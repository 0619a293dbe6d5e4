package audit

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"io"
	"os"
)

// head is the record beside the log that says where the chain begins and
// ends, without which a log cut short would still be a valid chain. Its file
// is also the lock.
type head struct {
	last    link  // the newest entry
	rotated link  // the entry before the current file's first
	dropped link  // the entry before the oldest one kept
	size    int64 // of the current file, up to and including last
	// restarted is set for good once a log has been found without its head.
	restarted bool
}

// headSize fits in one disk sector, so that the record is written whole or not at all.
const headSize = 3*(8+len(link{}.Hash)) + 8 + 1 + adler32.Size

func (h *head) links() [3]*link { return [3]*link{&h.last, &h.rotated, &h.dropped} }

func (h *head) write(f *os.File) error {
	record := make([]byte, 0, headSize)
	for _, l := range h.links() {
		record = append(binary.BigEndian.AppendUint64(record, l.Seq), l.Hash[:]...)
	}
	record = append(binary.BigEndian.AppendUint64(record, uint64(h.size)), 0)
	if h.restarted {
		record[len(record)-1] = 1
	}
	_, err := f.WriteAt(binary.BigEndian.AppendUint32(record, adler32.Checksum(record)), 0)
	return err
}

// readHead returns the zero head for a record that is absent or damaged.
func readHead(f *os.File) (h head, intact bool, err error) {
	record := make([]byte, headSize)
	if _, err := f.ReadAt(record, 0); err != nil && !errors.Is(err, io.EOF) {
		return h, false, err
	}
	record, sum := record[:headSize-adler32.Size], record[headSize-adler32.Size:]
	if adler32.Checksum(record) != binary.BigEndian.Uint32(sum) {
		return h, false, nil
	}
	for _, l := range h.links() {
		l.Seq = binary.BigEndian.Uint64(record)
		record = record[8+copy(l.Hash[:], record[8:]):]
	}
	h.size, h.restarted = int64(binary.BigEndian.Uint64(record)), record[8] != 0
	return h, true, nil
}
