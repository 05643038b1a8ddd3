package machine

import (
	"context"
	"os/exec"

	"github.com/ingot-wasm/ingot/internal/launch"
)

// Command prepares to run a target's executable, which cannot outlive this
// process. Args includes its name.
func Command(ctx context.Context, target, path string, args []string) (*exec.Cmd, error) {
	cmd, err := launch.Command(ctx, target, path, args)
	if err == nil {
		dieWithParent(cmd)
	}
	return cmd, err
}
