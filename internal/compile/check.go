package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// inlining is the name that disables it. It happens in the front end, so it is
// not among the pipeline's passes.
const inlining = "inline"

// ConfigError reports a setting that is wrong whatever the module.
type ConfigError struct{ error }

func configErrorf(format string, args ...any) error {
	return &ConfigError{fmt.Errorf(format, args...)}
}

// Check returns a *ConfigError if c names something that does not exist.
func (c Config) Check() error {
	if _, err := c.target(); err != nil {
		return &ConfigError{err}
	}
	switch {
	case c.Level < 0 || c.Level > MaxLevel:
		return configErrorf("the optimisation level is %d, want 0 to %d", c.Level, MaxLevel)
	case c.Workers < 0:
		return configErrorf("the number of jobs is %d, want 1 or more, or 0 for one per core", c.Workers)
	case c.PrintAfter != "" && !slices.Contains(PassNames(), c.PrintAfter):
		return configErrorf("cannot print after %q; the passes are %s", c.PrintAfter, strings.Join(PassNames(), ", "))
	case c.PrintAfter != "" && c.Dump == nil:
		return configErrorf("there is nowhere to print the IR after %s", c.PrintAfter)
	case c.PrintAfter == "" && c.PrintFunc != "":
		return configErrorf("cannot print the function %q without a pass to print it after", c.PrintFunc)
	}
	for _, name := range c.disabledNames() {
		if !slices.Contains(OptionalNames(), name) {
			return configErrorf("cannot disable %q, only %s", name, strings.Join(OptionalNames(), ", "))
		}
	}
	return nil
}

// OptionalNames lists what Config.Disabled may hold.
func OptionalNames() []string {
	names := append(TechniqueNames(), inlining, shrinkWrapping)
	for _, pass := range passes {
		if pass.level > 0 {
			names = append(names, pass.name)
		}
	}
	return names
}

func (c Config) disabledNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Disabled)), func(name string) bool { return !c.Disabled[name] })
}

func (c Config) inlines() bool { return c.Level > 0 && !c.Disabled[inlining] }

// Set turns a list of names into a value for Config.Disabled.
func Set(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
