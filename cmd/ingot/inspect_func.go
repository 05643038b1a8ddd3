package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ingot-wasm/ingot"
	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/inspect"
	"github.com/ingot-wasm/ingot/internal/profile"
	"github.com/ingot-wasm/ingot/internal/terminal"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

// The values of --show.
const (
	viewAssembly    = "asm"
	viewIR          = "ir"
	viewControlFlow = "cfg"
	viewValues      = "values"
	viewPage        = "html"
)

var (
	views        = []string{viewAssembly, viewIR, viewControlFlow, viewValues, viewPage}
	boundsChecks = []string{string(ingot.GuardPages), string(ingot.ExplicitChecks)}
)

func (f *inspectFlags) showFunction(ctx context.Context, std streams, path string) error {
	cfg, err := f.compile.config(nil)
	if err := cmp.Or(err, f.chooseView(), f.checkEmit()); err != nil {
		return err
	}
	data, err := readModule(ctx, path)
	if err != nil {
		return err
	}
	m, err := text.Load(path, data, wasm.Supported)
	if err != nil {
		return err
	}
	if cfg.Profile, err = f.readProfiles(ctx, data, m); err != nil {
		return err
	}
	if f.emit == "" {
		if f.emit = emitExecutable; f.set.Changed("bounds-checks") || compile.CheckCommand(m) != nil {
			f.emit = emitObject
		}
	}
	var object *compile.ObjectSettings
	if f.emit == emitObject {
		object = &compile.ObjectSettings{ExplicitBounds: f.boundsChecks == string(ingot.ExplicitChecks)}
	}
	inspector, err := compile.NewInspector(cfg, m, object)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	subject, err := inspect.Choose(m, inspector, f.function)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	shown, err := f.render(subject, path)
	if err != nil {
		return err
	}
	return f.write(ctx, std, shown)
}

// readProfiles returns the sum of those in --profile-use, or nil.
func (f *inspectFlags) readProfiles(ctx context.Context, module []byte, m *wasm.Module) (sum *profile.Profile, err error) {
	for _, path := range f.profiles {
		data, err := readInput(ctx, path, "profile")
		if err != nil {
			return nil, err
		}
		switch p, err := profile.Decode(data, sha256.Sum256(module), profile.NewLayout(m)); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case sum == nil:
			sum = p
		default:
			sum.Add(p)
		}
	}
	return sum, nil
}

func (f *inspectFlags) chooseView() error {
	switch {
	case f.set.Changed("show"):
	case strings.EqualFold(filepath.Ext(f.output), ".html"):
		f.show = viewPage
	case f.set.Changed("after"):
		f.show = viewIR
	default:
		f.show = viewAssembly
	}
	passes := compile.PassNames()
	switch {
	case !slices.Contains(views, f.show):
		return usagef("cannot show %q, only %s", f.show, strings.Join(views, ", "))
	case !f.set.Changed("after"):
		f.after = passes[len(passes)-1]
	case f.show == viewAssembly || f.show == viewPage:
		return usagef("--after is for %s, %s and %s, not %s", viewIR, viewControlFlow, viewValues, f.show)
	case !slices.Contains(passes, f.after):
		return usagef("there is no pass %q; the passes are %s", f.after, strings.Join(passes, ", "))
	}
	return nil
}

func (f *inspectFlags) checkEmit() error {
	switch {
	case f.set.Changed("emit") && f.emit != emitExecutable && f.emit != emitObject:
		return usagef("cannot emit %q, want %s or %s", f.emit, emitExecutable, emitObject)
	case !slices.Contains(boundsChecks, f.boundsChecks):
		return usagef("--bounds-checks is %q, want %s", f.boundsChecks, strings.Join(boundsChecks, " or "))
	case f.emit == emitExecutable && f.boundsChecks != string(ingot.GuardPages):
		return usagef("--bounds-checks %s needs --emit %s", f.boundsChecks, emitObject)
	}
	return nil
}

func (f *inspectFlags) render(subject *inspect.Subject, path string) (string, error) {
	switch f.show {
	case viewAssembly:
		return subject.Assembly()
	case viewIR:
		return subject.IR(f.after)
	case viewControlFlow:
		return subject.ControlFlow(f.after)
	case viewValues:
		return subject.ValueGraph(f.after)
	}
	page, err := subject.Page(f.settings(path))
	if err != nil {
		return "", err
	}
	html, err := page.HTML()
	return string(html), err
}

// settings tells a page's reader what it is the result of.
func (f *inspectFlags) settings(path string) string {
	c := f.compile
	parts := []string{terminal.Printable(filepath.Base(path)), strings.TrimSpace(c.target + " " + c.cpu), fmt.Sprint("-O", c.level), f.emit}
	if f.boundsChecks != string(ingot.GuardPages) {
		parts = append(parts, f.boundsChecks+" bounds checks")
	}
	if len(f.profiles) > 0 {
		parts = append(parts, "profile-guided")
	}
	if len(c.disable) > 0 {
		parts = append(parts, "without "+strings.Join(c.disable, ", "))
	}
	return strings.Join(append(parts, "Ingot "+ingot.Version()), " · ")
}
