package machine

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a miscompiled loop from outliving a run that is killed.
// In a group of its own, the child does not get an interrupt meant for the
// parent, which would look like a crash.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
