package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strconv"
	"strings"
)

// conn runs queries, written with ? for each value, on either database.
type conn struct {
	ctx context.Context
	on  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
		PrepareContext(context.Context, string) (*sql.Stmt, error)
	}
	postgres bool
}

func (s *Store) read(ctx context.Context) conn { return conn{ctx, s.readers, s.pool != nil} }

// write runs a transaction. Writers take turns on PostgreSQL as they do on
// SQLite, so that what one has read stays true until it commits.
func (s *Store) write(ctx context.Context, change func(conn) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	c := conn{ctx, tx, s.pool != nil}
	if c.postgres {
		if err := c.exec("SELECT pg_advisory_xact_lock(?)", writeLock); err != nil {
			return err
		}
	}
	if err := change(c); err != nil {
		return err
	}
	return tx.Commit()
}

func (c conn) exec(query string, args ...any) error {
	_, err := c.changed(query, args...)
	return err
}

// changed runs a statement and counts the rows that it changed.
func (c conn) changed(query string, args ...any) (int, error) {
	values, err := bind(args)
	if err != nil {
		return 0, err
	}
	done, err := c.on.ExecContext(c.ctx, c.spell(query), values...)
	if err != nil {
		return 0, err
	}
	n, err := done.RowsAffected()
	return int(n), err
}

// query reads each row into the fields of a T.
func query[T any](c conn, fields func(*T) []any, text string, args ...any) ([]T, error) {
	values, err := bind(args)
	if err != nil {
		return nil, err
	}
	rows, err := c.on.QueryContext(c.ctx, c.spell(text), values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// column reads the one column of each row.
func column[T any](c conn, text string, args ...any) ([]T, error) {
	return query(c, func(v *T) []any { return []any{v} }, text, args...)
}

// count counts the rows of a FROM clause.
func (c conn) count(from string, args ...any) (int, error) {
	n, err := column[int](c, "SELECT count(*) FROM "+from, args...)
	if err != nil {
		return 0, err
	}
	return n[0], nil
}

// spell covers the two differences: PostgreSQL numbers its placeholders, and
// SQLite has another name for strpos.
func (c conn) spell(query string) string {
	if !c.postgres {
		return strings.ReplaceAll(query, "strpos(", "instr(")
	}
	var out strings.Builder
	for i, piece := range strings.Split(query, "?") {
		if i > 0 {
			out.WriteString("$" + strconv.Itoa(i))
		}
		out.WriteString(piece)
	}
	return out.String()
}

// bind replaces what PostgreSQL refuses in text: NUL, and bytes that are not UTF-8.
func bind(args []any) ([]any, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, errors.Join(errors.New("a value cannot be stored"), err)
		}
		if text, ok := value.(string); ok {
			value = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
		}
		values[i] = value
	}
	return values, nil
}
