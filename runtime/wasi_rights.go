package runtime

// rights is a set of things that a descriptor may be used for.
type rights = uint64

const (
	rightDataSync rights = 1 << iota
	rightRead
	rightSeek
	rightSetFlags
	rightSync
	rightTell
	rightWrite
	rightAdvise
	rightAllocate
	rightCreateDirectory
	rightCreateFile
	rightLinkSource
	rightLinkTarget
	rightOpen
	rightReadDirectory
	rightReadLink
	rightRenameSource
	rightRenameTarget
	rightPathStat
	rightPathSetSize
	rightPathSetTimes
	rightStat
	rightSetSize
	rightSetTimes
	rightSymlink
	rightRemoveDirectory
	rightUnlink
	rightPoll
	rightShutdown
	rightAccept
)

// The rights that apply to each kind of file.
const (
	commonRights = rightDataSync | rightSetFlags | rightSync | rightStat | rightSetTimes | rightPoll
	pathRights   = rightCreateDirectory | rightCreateFile | rightLinkSource | rightLinkTarget | rightOpen |
		rightReadDirectory | rightReadLink | rightRenameSource | rightRenameTarget | rightPathStat |
		rightPathSetSize | rightPathSetTimes | rightSymlink | rightRemoveDirectory | rightUnlink

	directoryRights = commonRights | pathRights
	fileRights      = commonRights | rightRead | rightWrite | rightSeek | rightTell | rightAdvise | rightAllocate | rightSetSize
	socketRights    = rightShutdown | rightAccept
)

// changingRights are refused beneath a read-only grant. A link made from there into
// another grant would make the file writable.
const changingRights = rightWrite | rightAllocate | rightSetSize | rightSetTimes | rightCreateDirectory |
	rightCreateFile | rightLinkSource | rightLinkTarget | rightRenameSource | rightRenameTarget |
	rightPathSetSize | rightPathSetTimes | rightSymlink | rightRemoveDirectory | rightUnlink

func (d *descriptor) permit(needed rights) Errno {
	if missing := needed &^ d.rights; missing != 0 {
		return d.refusal(missing)
	}
	if d.readOnly && needed&changingRights != 0 {
		return errnoReadOnly
	}
	return success
}

// refusal is the error for using a descriptor without some rights. Where POSIX
// has one for the case it is that, since guests pass it on to programs that expect it.
func (d *descriptor) refusal(missing rights) Errno {
	directory := d.kind == kindDirectory
	switch {
	case directory && missing&rightRead != 0:
		return errnoIsDirectory
	case directory && missing&^directoryRights != 0:
		return errnoBadFile
	case !directory && missing&pathRights != 0:
		return errnoNotDirectory
	case d.kind == kindCharacterDevice && missing&(rightSeek|rightTell) != 0:
		return errnoIllegalSeek
	case missing&(rightRead|rightWrite)&^d.dropped != 0:
		return errnoBadFile
	}
	return errnoNotCapable
}

// WasiFdFdstatSetRights gives up some of a descriptor's rights for good.
func WasiFdFdstatSetRights(s *System, fd uint32, base, inheriting rights) Errno {
	return s.setRights(fd, base, inheriting)
}

func (s *System) setRights(fd uint32, base, inheriting rights) Errno {
	d, err := s.find(fd, 0)
	if err != success {
		return err
	}
	if base&^d.rights != 0 || inheriting&^d.inheriting != 0 {
		return errnoNotCapable
	}
	d.dropped |= d.rights &^ base
	d.rights, d.inheriting = base, inheriting
	return success
}
