package machine

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a miscompiled loop from outliving a run that is killed.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
