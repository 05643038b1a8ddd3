// Package launch runs a target's executables: as they are on that target, and
// under qemu-user on Linux with another processor.
package launch

import (
	"context"
	"errors"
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
// or "" if they run as they are. An empty target is the host's. The error, if
// nothing can run them, is errors.ErrUnsupported.
func Emulator(target string) (string, error) {
	return emulatorOn(runtime.GOOS, runtime.GOARCH, target)
}

func emulatorOn(system, arch, target string) (string, error) {
	host := system + "/" + arch
	if system != "linux" {
		return "", fmt.Errorf("%w: running the code needs Linux, and this is %s, which can only build it", errors.ErrUnsupported, host)
	}
	if target == "" {
		target = host
	}
	name, known := emulators[target]
	if !known {
		return "", fmt.Errorf("%w: there is no target %s; choose one with --target", errors.ErrUnsupported, target)
	}
	if target == host {
		return "", nil
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w: running %s code on %s needs %s; install the package qemu-user", errors.ErrUnsupported, target, host, name)
	}
	return path, nil
}

// Command prepares to run a target's executable. Args includes its name.
func Command(ctx context.Context, target, path string, args []string) (*exec.Cmd, error) {
	emulator, err := Emulator(target)
	if err != nil {
		return nil, err
	}
	if emulator != "" {
		return exec.CommandContext(ctx, emulator, append([]string{"-0", args[0], path}, args[1:]...)...), nil
	}
	cmd := exec.CommandContext(ctx, path)
	cmd.Args = args
	return cmd, nil
}
