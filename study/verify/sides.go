package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/goskel/skel/internal/launch"
	"github.com/goskel/skel/internal/manifest"
	"github.com/goskel/skel/internal/program"
	"github.com/goskel/skel/study/extract"
	"github.com/goskel/skel/study/internal/wording"
)

// sides are an original and its skeleton, ready to run.
type sides struct {
	original, skeleton *launch.Executable
	clockBranches      []string
}

func (s *sides) close() {
	for _, executable := range []*launch.Executable{s.original, s.skeleton} {
		if executable != nil {
			executable.Close()
		}
	}
}

// buildSides builds pkg and its counterpart. If a skeleton must be extracted, it goes to the folder spare.
func buildSides(ctx context.Context, pkg string, o Options, spare string) (*sides, error) {
	o.Load.Cache = new(program.Cache)
	named, err := program.Load(ctx, pkg, o.Load)
	if err != nil {
		return nil, err
	}
	defer named.Close()
	counterpart, err := loadCounterpart(ctx, pkg, named, o, spare)
	if err != nil {
		return nil, err
	}
	defer counterpart.Close()
	original, skeleton, skeletonName := named, counterpart, o.Skeleton
	if named.Manifest != nil {
		original, skeleton, skeletonName = counterpart, named, pkg
	}

	if skeletonName != "" {
		sources, err := original.Sources()
		if err != nil {
			return nil, err
		}
		if from := skeleton.Manifest.Package; from != original.Main.PkgPath {
			o.Warn(fmt.Sprintf("%s was extracted from %s, not from %s", skeletonName, from, original.Main.PkgPath))
		} else if changed := skeleton.Manifest.Stale(sources); len(changed) > 0 {
			o.Warn(wording.Stale(skeletonName, changed))
		}
	}

	s := &sides{clockBranches: skeleton.Manifest.ClockBranches}
	builds, ctx := errgroup.WithContext(ctx)
	builds.Go(func() (err error) {
		s.original, err = launch.Build(ctx, original)
		return err
	})
	builds.Go(func() (err error) {
		s.skeleton, err = launch.Build(ctx, skeleton)
		return err
	})
	if err := builds.Wait(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// loadCounterpart returns the skeleton of an original, or the original of a skeleton.
func loadCounterpart(ctx context.Context, pkg string, named *program.Program, o Options, spare string) (*program.Program, error) {
	switch {
	case named.Manifest != nil && o.Skeleton != "":
		return nil, fmt.Errorf("%s is a skeleton; with --skeleton, name the original as the package", pkg)
	case named.Manifest != nil:
		return loadOriginal(ctx, pkg, named, o.Load)
	case o.Skeleton == "":
		if _, err := extract.Program(ctx, named, spare, false); err != nil {
			return nil, err
		}
		return program.Load(ctx, spare, o.Load)
	}
	if _, err := manifest.Read(o.Skeleton); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--skeleton %s: not a folder that skel extract wrote", o.Skeleton)
	}
	return program.Load(ctx, o.Skeleton, o.Load)
}

// loadOriginal loads a skeleton's original with the tags and adapters with which it was extracted.
func loadOriginal(ctx context.Context, name string, skeleton *program.Program, given program.Options) (*program.Program, error) {
	m := skeleton.Manifest
	options := program.Options{Tags: slices.Concat(m.Tags, given.Tags), Adapters: map[string]string{}}
	for importPath, dir := range m.Adapters {
		options.Adapters[importPath] = filepath.Join(skeleton.SkeletonDir, filepath.FromSlash(dir))
	}
	maps.Copy(options.Adapters, given.Adapters)
	original, err := program.Load(ctx, m.OriginalDir(skeleton.SkeletonDir), options)
	if err == nil && original.Manifest != nil {
		original.Close()
		err = errors.New("a skeleton has taken its place")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the original of %s: %w\nif it has moved, use: skel verify ORIGINAL --skeleton %s", name, err, name)
	}
	return original, nil
}
