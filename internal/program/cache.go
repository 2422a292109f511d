package program

import (
	"go/token"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A Cache lets loads with the same tags share the types of the standard library, which are most
// of a small program's. The zero value is ready to use, by any number of goroutines.
type Cache struct {
	mu       sync.Mutex
	fset     *token.FileSet
	standard map[string]*packages.Package // by folder, since each toolchain has its own
}

// borrow gives the program the cached packages, and returns those that it has. The cache is the
// program's alone until it calls giveBack, so that no package is ever checked twice.
func (c *Cache) borrow(p *Program) (has map[*packages.Package]bool) {
	c.mu.Lock()
	if c.fset == nil {
		c.fset, c.standard = token.NewFileSet(), map[string]*packages.Package{}
	}
	p.Fset, has = c.fset, map[*packages.Package]bool{}
	for _, pkg := range p.Packages {
		if cached := c.standard[pkg.Dir]; cached != nil && p.kinds[pkg] == Standard {
			pkg.Fset, pkg.TypesSizes = cached.Fset, cached.TypesSizes
			pkg.Types, pkg.Syntax, pkg.TypesInfo = cached.Types, cached.Syntax, cached.TypesInfo
			has[pkg] = true
		}
	}
	return has
}

func (c *Cache) giveBack(p *Program) {
	defer c.mu.Unlock()
	for _, pkg := range p.Packages {
		if p.kinds[pkg] == Standard && pkg.Types != nil && !pkg.IllTyped && c.standard[pkg.Dir] == nil {
			c.standard[pkg.Dir] = pkg
		}
	}
}
