package regalloc

import "math"

// maxHeap is a priority queue of ids. Ties go to the lower id, so the order
// never depends on how the heap happens to be arranged.
type maxHeap []uint64

func (h *maxHeap) push(priority uint32, id int32) {
	key := uint64(priority)<<32 | uint64(^uint32(id))
	*h = append(*h, key)
	keys, i := *h, len(*h)-1
	for ; i > 0 && keys[(i-1)/2] < key; i = (i - 1) / 2 {
		keys[i] = keys[(i-1)/2]
	}
	keys[i] = key
}

// pushFrequency relies on the bits of positive floats ordering as they do.
func (h *maxHeap) pushFrequency(frequency float32, id int32) { h.push(math.Float32bits(frequency), id) }

func (h *maxHeap) pop() int32 {
	keys := *h
	n := len(keys) - 1
	top, key := keys[0], keys[n]
	*h = keys[:n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && keys[child+1] > keys[child] {
			child++
		}
		if keys[child] < key {
			break
		}
		keys[i], i = keys[child], child
	}
	keys[i] = key
	return int32(^uint32(top))
}

func (h maxHeap) topPriority() uint32 { return uint32(h[0] >> 32) }
