package generate

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// helpers holds the declarations that fragments use. Blank lines part them, and each goes by the first name it declares.
//
//go:embed helpers.txt
var helpers string

var word = regexp.MustCompile(`\w+`)

// withHelpers appends the helpers that text needs, directly or not.
func withHelpers(text string) string {
	unused := strings.Split(helpers, "\n\n")
	for words := word.FindAllString(text, -1); ; {
		i := slices.IndexFunc(unused, func(helper string) bool { return slices.Contains(words, word.FindAllString(helper, 2)[1]) })
		if i < 0 {
			return text
		}
		text, words = text+"\n\n"+unused[i], append(words, word.FindAllString(unused[i], -1)...)
		unused = slices.Delete(unused, i, i+1)
	}
}

var standard = strings.Fields(`
	bufio bytes cmp container/heap container/list container/ring crypto/sha256 encoding/base64 encoding/binary encoding/csv
	encoding/gob encoding/hex encoding/json encoding/xml errors fmt hash/fnv image image/color image/draw image/png io iter log
	maps math math/big math/bits math/rand os reflect runtime slices sort strconv strings sync sync/atomic`)

var qualifier = regexp.MustCompile(`\b\w+\.`)

// importsOf returns the lines that import the standard packages that text uses.
func importsOf(text string) (lines string) {
	used := qualifier.FindAllString(text, -1)
	for _, pkg := range standard {
		if slices.Contains(used, path.Base(pkg)+".") {
			lines += strconv.Quote(pkg) + "\n"
		}
	}
	if slices.Contains(used, "randv2.") {
		lines += "randv2 \"math/rand/v2\"\n"
	}
	return lines
}
