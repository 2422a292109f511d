// Package sql gives each rank its own drivers.
package sql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"maps"
	"slices"

	"github.com/goskel/skel/simulate/process"
)

type registry map[string]driver.Driver

func Register(name string, d driver.Driver) {
	drivers := process.Local[registry]()
	switch {
	case d == nil:
		panic("sql: Register driver is nil")
	case (*drivers)[name] != nil:
		panic("sql: Register called twice for driver " + name)
	case *drivers == nil:
		*drivers = registry{}
	}
	(*drivers)[name] = d
}

func Drivers() []string { return slices.Sorted(maps.Keys(*process.Local[registry]())) }

func Open(name, source string) (*sql.DB, error) {
	switch d := (*process.Local[registry]())[name].(type) {
	case nil:
		return nil, fmt.Errorf("sql: unknown driver %q (forgotten import?)", name)
	case driver.DriverContext:
		c, err := d.OpenConnector(source)
		if err != nil {
			return nil, err
		}
		return sql.OpenDB(c), nil
	default:
		return sql.OpenDB(connector{d, source}), nil
	}
}

type connector struct {
	driver driver.Driver
	source string
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.source) }
func (c connector) Driver() driver.Driver                        { return c.driver }
