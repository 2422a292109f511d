package machinefile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goskel/skel/simulate/machine"
)

// A Request is a machine as the command line gives it.
type Request struct {
	// Machine is a preset's name or a file's path. A preset's name comes first.
	Machine string
	// Settings change it, each written as key=value.
	Settings []string
	// Ranks, unless zero, is a rank count that the machine must have room for.
	Ranks int
	// Warn, unless nil, is told of settings that have no effect, or a surprising one.
	Warn func(message string)
}

// A draft is a machine that is being put together.
type draft struct {
	machine.Machine
	// places says where each key was last given: "file:line:col" or "--set key=value".
	places map[string]string
}

// Resolve returns the machine that r describes, with any placement file read in.
func Resolve(r Request) (machine.Machine, error) {
	d, err := open(r.Machine)
	if err != nil {
		return machine.Machine{}, err
	}
	for _, setting := range r.Settings {
		if err := d.apply(setting); err != nil {
			return machine.Machine{}, err
		}
	}
	if err := d.finish(r.Ranks); err != nil {
		return machine.Machine{}, err
	}
	if r.Warn != nil {
		base, _ := machine.Preset(d.Base)
		d.warnOfIdleKeys(base, r.Warn)
		d.warnOfInheritedShape(base, r.Warn)
	}
	return d.Machine, nil
}

// CheckSetting reports what is wrong with a key=value on any machine.
func CheckSetting(setting string) error {
	return (&draft{machine.Star(), map[string]string{}}).apply(setting)
}

func (d *draft) apply(setting string) error {
	key, value, found := strings.Cut(setting, "=")
	if !found {
		return fmt.Errorf("--set %s: write it as key=value, such as network.latency=500ns", setting)
	}
	return d.set(strings.TrimSpace(key), value, "--set "+setting, ".")
}

func open(name string) (*draft, error) {
	m, unknown := machine.Preset(name)
	if unknown == nil {
		return &draft{m, map[string]string{}}, nil
	}
	d, err := readMachine(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, "./") {
		return nil, fmt.Errorf("%w; nor is it a file", unknown)
	}
	return d, err
}

// set changes a key that was given at place. A relative path in its value starts from dir.
func (d *draft) set(key, value, place, dir string) error {
	if err := d.Set(key, value); err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	d.places[key] = place
	if path := &d.Node.PlacementFile; key == "node.placement" && *path != "" && !filepath.IsAbs(*path) {
		*path = filepath.Join(dir, *path)
	}
	return nil
}

// finish reads the placement file, if there is one, and judges the keys together.
func (d *draft) finish(ranks int) error {
	var placed placement
	if d.Node.Placement == machine.File {
		text, err := readText(d.Node.PlacementFile, "placement file", maxPlacementBytes)
		if err != nil {
			return fmt.Errorf("%s: %w", d.places["node.placement"], err)
		}
		if placed, err = parsePlacement(d.Node.PlacementFile, text); err != nil {
			return err
		}
		d.Node.PlacementList = placed.nodes
	}
	err := d.Validate()
	if ranks > 0 {
		d.Node.PlacementList = d.Node.PlacementList[:min(ranks, len(placed.nodes))]
		err = d.Fits(ranks)
	}
	if entry, ok := errors.AsType[*machine.PlacementError](err); ok {
		return fmt.Errorf("%s:%d: %w", d.Node.PlacementFile, placed.lines[entry.Rank], entry)
	}
	if blamed, ok := errors.AsType[*machine.KeyError](err); ok && d.places[blamed.Key] != "" {
		return fmt.Errorf("%s: %w", d.places[blamed.Key], err)
	}
	return err
}

// warnOfIdleKeys names the keys that the user changed to no effect.
func (d *draft) warnOfIdleKeys(base machine.Machine, warn func(string)) {
	for _, key := range slices.Sorted(maps.Keys(d.places)) {
		if !d.agrees(base, key) && d.Needs(key) != "" {
			warn(fmt.Sprintf("%s: %s has no effect without %s", d.places[key], key, d.Needs(key)))
		}
	}
}

// warnOfInheritedShape speaks up when the preset's shape is read by a topology that it was not meant for.
func (d *draft) warnOfInheritedShape(base machine.Machine, warn func(string)) {
	was, now := base.Network.Topology, d.Network.Topology
	keepsMeaning := now == was || now == machine.StarTopology || was == machine.Torus && now == machine.Mesh
	if keepsMeaning || d.Network.Shape == nil || d.places["network.shape"] != "" {
		return
	}
	shape, _ := d.Get("network.shape")
	warn(fmt.Sprintf("%s: this %s takes the shape %s from %s's %s; set network.shape too, to auto or one of your own",
		d.places["network.topology"], now, shape, base.Name, was))
}

// agrees reports whether a known key has the same value in d as in other.
func (d *draft) agrees(other machine.Machine, key string) bool {
	own, _ := d.Get(key)
	theirs, _ := other.Get(key)
	return own == theirs
}
