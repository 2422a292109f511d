// Package plugin adds an entry to the table when it is imported.
package plugin

import "examples/traps/init-order/table"

func init() { table.Add(10) }
