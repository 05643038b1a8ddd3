package runtime

// atExit lets an executable that needs work done at exit be the only one to carry it.
var atExit struct {
	hook   uintptr // a function that exits with status, or 0
	status int
}

// finish ends the process once the guest has returned, exited or trapped.
func finish(status int) { finishAlone(status) }

// finishAlone is finish once no other thread can call it.
func finishAlone(status int) {
	if hook := atExit.hook; hook != 0 {
		// The guest may have left too little stack, and needs none of it now.
		atExit.hook, atExit.status = 0, status // a timer may yet call this again
		switchStack(stack.top, hook)
	}
	exit(status)
}
