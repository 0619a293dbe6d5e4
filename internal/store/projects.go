package store

import (
	"context"
	"fmt"
	"time"
)

// DefaultProject holds the runs that name no other.
const DefaultProject = "default"

// Project groups runs and servers. Its id is its name.
type Project struct {
	ID          string    `json:"id"`
	Description string    `json:"description"`
	Created     time.Time `json:"created_at"`
}

var projectTable = table[Project]{"project", "projects", "name, description, created_ms", func(p *Project) []any {
	return []any{&p.ID, &p.Description, millis{&p.Created}}
}}

func (c conn) ensureProject(name string) error {
	return projectTable.insert(c, keepExisting, Project{ID: name, Created: time.Now()})
}

// CreateProject adds a project, unless its name is taken.
func (s *Store) CreateProject(ctx context.Context, name, description string) (p Project, err error) {
	err = s.write(ctx, func(c conn) error {
		if _, err := projectTable.one(c, where("name = ?", name)); err == nil {
			return fmt.Errorf("%w: a project has that name", ErrConflict)
		}
		p = Project{name, description, now()}
		return projectTable.insert(c, "", p)
	})
	return p, err
}

// Projects lists projects by name.
func (s *Store) Projects(ctx context.Context, p Paging) (Page[Project], error) {
	return projectTable.page(s.read(ctx), filter{}, "name", p)
}

// Project returns one project.
func (s *Store) Project(ctx context.Context, id string) (Project, error) {
	return projectTable.one(s.read(ctx), where("name = ?", id))
}

// now is the time as it reads back from a column.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
