package machine

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
)

// emulators names the qemu-user program for each target.
var emulators = map[string]string{
	"linux/amd64": "qemu-x86_64",
	"linux/arm64": "qemu-aarch64",
}

// Emulator returns the program that runs a target's executables on this host,
// or "" if they run as they are. An empty target is the host's.
func Emulator(target string) (string, error) {
	return emulatorOn(runtime.GOOS+"/"+runtime.GOARCH, target)
}

func emulatorOn(host, target string) (string, error) {
	if target == "" || target == host {
		return "", nil
	}
	name, known := emulators[target]
	if !known || runtime.GOOS != "linux" {
		return "", fmt.Errorf("cannot run %s executables on %s", target, host)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("running %s executables on %s needs %s; install the package qemu-user", target, host, name)
	}
	return path, nil
}

// Command prepares to run a target's executable. Args includes its name.
func Command(ctx context.Context, target, path string, args []string) (*exec.Cmd, error) {
	emulator, err := Emulator(target)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path)
	cmd.Args = args
	if emulator != "" {
		cmd = exec.CommandContext(ctx, emulator, append([]string{"-0", args[0], path}, args[1:]...)...)
	}
	dieWithParent(cmd)
	return cmd, nil
}
