package machine

import "fmt"

// describeObject says what a Ref points to, and gives the bits of its Value.
func (in *Instance) describeObject(ref uint32) (Referent, uint64, error) {
	return 0, 0, fmt.Errorf("a reference to an unknown object at %#x", ref)
}
