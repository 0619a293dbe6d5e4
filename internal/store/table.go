package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Limits on a page.
const (
	DefaultLimit = 50
	MaxLimit     = 500
)

// Paging picks a stretch of a list.
type Paging struct {
	Limit  int `query:"limit" minimum:"1" maximum:"500" default:"50"`
	Offset int `query:"offset" minimum:"0"`
}

// Page is a stretch of a list, and the length of the whole.
type Page[T any] struct {
	Items  []T `json:"items"`
	Total  int `json:"total"`
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

// PageOf cuts a page from a list that is already in memory.
func PageOf[T any](all []T, p Paging) Page[T] {
	page := Page[T]{Total: len(all), Limit: cmp.Or(max(p.Limit, 0), DefaultLimit), Offset: max(p.Offset, 0)}
	rest := all[min(page.Offset, len(all)):]
	page.Items = rest[:min(page.Limit, len(rest))]
	return page
}

// filter is the conditions of a WHERE clause. Values never enter its text.
type filter struct {
	conditions []string
	args       []any
}

func where(condition string, args ...any) filter { return filter{}.and(condition, args...) }

func (f filter) and(condition string, args ...any) filter {
	return filter{append(slices.Clip(f.conditions), condition), append(slices.Clip(f.args), args...)}
}

// given adds a condition with one placeholder, unless its value is empty.
func (f filter) given(condition, value string) filter {
	if value == "" {
		return f
	}
	return f.and(condition, value)
}

// containing looks for text, whatever its case, in a column made by searchable.
func (f filter) containing(column, text string) filter {
	return f.given("strpos("+column+", ?) > 0", strings.ToLower(text))
}

func (f filter) String() string {
	if f.conditions == nil {
		return ""
	}
	return " WHERE " + strings.Join(f.conditions, " AND ")
}

// table says how a Go type lies in a table.
type table[T any] struct {
	noun, name, columns string
	fields              func(*T) []any // a pointer for each column, to read into or write from
}

func (t table[T]) all(c conn, f filter, tail string) ([]T, error) {
	return query(c, t.fields, "SELECT "+t.columns+" FROM "+t.name+f.String()+" "+tail, f.args...)
}

// one returns the first row, or ErrNotFound.
func (t table[T]) one(c conn, f filter) (row T, err error) {
	rows, err := t.all(c, f, "LIMIT 1")
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("%w %s", ErrNotFound, t.noun)
	}
	if err != nil {
		return row, err
	}
	return rows[0], nil
}

func (t table[T]) page(c conn, f filter, order string, p Paging) (Page[T], error) {
	return t.pageCounted(c, f, order, p, func(Page[T]) (int, error) { return c.count(t.name+f.String(), f.args...) })
}

// pageCounted asks for the total only if the page itself does not show it.
func (t table[T]) pageCounted(c conn, f filter, order string, p Paging, total func(Page[T]) (int, error)) (page Page[T], err error) {
	page = PageOf[T](nil, p)
	if page.Items, err = t.all(c, f, fmt.Sprintf("ORDER BY %s LIMIT %d OFFSET %d", order, page.Limit, page.Offset)); err != nil {
		return page, err
	}
	if n := len(page.Items); n < page.Limit && (n > 0 || page.Offset == 0) {
		page.Total = page.Offset + n
	} else {
		page.Total, err = total(page)
	}
	return page, err
}

// insert adds rows, many to a statement.
func (t table[T]) insert(c conn, onConflict string, rows ...T) error {
	const batchSize = 50
	placeholders := ",(?" + strings.Repeat(",?", strings.Count(t.columns, ",")) + ")"
	whole := len(rows) - len(rows)%batchSize
	for _, share := range [][]T{rows[:whole], rows[whole:]} {
		if len(share) == 0 {
			continue
		}
		values := strings.Repeat(placeholders, min(len(share), batchSize))[1:]
		if err := t.insertBatches(c, "INSERT INTO "+t.name+" ("+t.columns+") VALUES "+values+" "+onConflict, share, batchSize); err != nil {
			return err
		}
	}
	return nil
}

func (t table[T]) insertBatches(c conn, text string, rows []T, size int) error {
	statement, err := c.on.PrepareContext(c.ctx, c.spell(text))
	if err != nil {
		return err
	}
	defer statement.Close()
	for batch := range slices.Chunk(rows, size) {
		var args []any
		for i := range batch {
			args = append(args, t.fields(&batch[i])...)
		}
		values, err := bind(args)
		if err != nil {
			return err
		}
		if _, err := statement.ExecContext(c.ctx, values...); err != nil {
			return err
		}
	}
	return nil
}

// put adds rows, in place of any with the same id.
func (t table[T]) put(c conn, rows ...T) error {
	var updates []string
	for name := range strings.SplitSeq(t.columns, ", ") {
		updates = append(updates, name+" = excluded."+name)
	}
	return t.insert(c, "ON CONFLICT (id) DO UPDATE SET "+strings.Join(updates[1:], ", "), rows...)
}

const keepExisting = "ON CONFLICT DO NOTHING"
