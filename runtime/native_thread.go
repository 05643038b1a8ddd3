package runtime

// The compiler links these in place of others, which the Go toolchain cannot see.
var _ = []any{
	threadTrap, threadFinish, sharedCountTarget, sharedLookup, sharedPublish, sharedTransferNow,
	sharedFdClose, sharedFdRenumber, sharedFdFdstatSetFlags, sharedFdFdstatSetRights, sharedFdReaddir,
}
