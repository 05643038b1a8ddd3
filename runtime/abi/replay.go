package abi

// Replay is the fixed sequence of clock readings and random bytes that both
// sides of a differential run are given. The zero value is at its start.
type Replay struct {
	elapsed uint64
	random  uint64
}

const (
	// ReplayEpoch is when a replay starts: 2020-01-01 UTC, in Unix nanoseconds.
	ReplayEpoch = 1_577_836_800 * 1_000_000_000
	// ReplayTick is how many nanoseconds reading a clock takes, so that a guest
	// polling the clock gets somewhere. It is also each clock's resolution.
	ReplayTick = 1_000_000
)

// Monotonic reads the monotonic clock, in nanoseconds.
func (r *Replay) Monotonic() uint64 {
	r.elapsed += ReplayTick
	return r.elapsed
}

// Realtime reads the wall clock, in Unix nanoseconds.
func (r *Replay) Realtime() uint64 {
	return ReplayEpoch + r.Monotonic()
}

// Sleep advances both clocks without waiting.
func (r *Replay) Sleep(nanoseconds uint64) {
	r.elapsed += nanoseconds
}

// Random fills p with the next bytes, which do not depend on how earlier ones
// were grouped into calls. Each is the top of a step of Knuth's MMIX generator.
func (r *Replay) Random(p []byte) {
	for i := range p {
		r.random = r.random*6364136223846793005 + 1442695040888963407
		p[i] = byte(r.random >> 56)
	}
}
