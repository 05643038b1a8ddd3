package script

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

// File is the result of one script.
type File struct {
	Path     string
	Outcomes []Outcome
	Elapsed  time.Duration
}

// Find returns the files among paths, and the .wast files beneath the directories.
func Find(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		// The separator makes the walk follow a link to a directory.
		err = filepath.WalkDir(path+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && filepath.Ext(name) == ".wast" {
				files = append(files, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: the directory holds no .wast files", path)
		}
	}
	return files, nil
}

// RunFiles runs scripts in parallel, and calls done for each in their order.
// Config.Workers is how many run at once.
func RunFiles(ctx context.Context, opts Options, paths []string, done func(File)) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(opts.Config.Workers, runtime.GOMAXPROCS(0)))
	opts.Config.Workers = 1
	results := make([]chan File, len(paths))
	for i := range results {
		results[i] = make(chan File, 1)
	}
	go func() {
		for i, path := range paths {
			group.Go(func() error {
				results[i] <- runFile(ctx, opts, path)
				return nil
			})
		}
	}()
	for _, result := range results {
		if file := <-result; ctx.Err() == nil {
			done(file)
		}
	}
	return ctx.Err()
}

func runFile(ctx context.Context, opts Options, path string) File {
	start := time.Now()
	source, err := os.ReadFile(path)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return File{Path: path, Outcomes: unreadable(err)}
	}
	outcomes := Run(ctx, opts, path, source)
	return File{path, outcomes, time.Since(start)}
}
