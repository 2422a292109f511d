// Package mime gives each rank its own additions to the table of extensions.
package mime

import (
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/goskel/skel/simulate/process"
)

type additions struct {
	exact, lower map[string]string   // types, by extension
	extensions   map[string][]string // by type without parameters
}

func AddExtensionType(extension, name string) error {
	if !strings.HasPrefix(extension, ".") {
		return fmt.Errorf("mime: extension %q missing leading dot", extension)
	}
	plain, parameters, err := mime.ParseMediaType(name)
	if err != nil {
		return err
	}
	if strings.HasPrefix(name, "text/") && parameters["charset"] == "" {
		parameters["charset"] = "utf-8"
		name = mime.FormatMediaType(plain, parameters)
	}
	a, lower := process.Local[additions](), strings.ToLower(extension)
	if a.exact == nil {
		*a = additions{map[string]string{}, map[string]string{}, map[string][]string{}}
	}
	a.exact[extension], a.lower[lower], a.extensions[plain] = name, name, append(a.extensions[plain], lower)
	return nil
}

func TypeByExtension(extension string) string {
	a := process.Local[additions]()
	if name, ok := a.exact[extension]; ok {
		return name
	}
	if name, ok := a.lower[strings.ToLower(extension)]; ok {
		return name
	}
	return mime.TypeByExtension(extension)
}

func ExtensionsByType(name string) ([]string, error) {
	extensions, err := mime.ExtensionsByType(name)
	if err != nil {
		return nil, err
	}
	plain, _, _ := mime.ParseMediaType(name)
	extensions = append(extensions, process.Local[additions]().extensions[plain]...)
	slices.Sort(extensions)
	return slices.Compact(extensions), nil
}
