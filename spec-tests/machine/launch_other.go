//go:build !linux

package machine

import "os/exec"

// dieWithParent has nothing to do: only Linux can start what Ingot builds.
func dieWithParent(*exec.Cmd) {}
