// Package nodetest finds Node.js for tests.
package nodetest

import (
	"testing"

	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/node"
)

// Pool returns a pool that is closed with the test. Without a Node.js that is
// new enough the test is skipped, or fails if CI=true.
func Pool(t testing.TB) *node.Pool {
	t.Helper()
	pool, err := node.Find(t.Context())
	if err != nil {
		testenv.Missing(t, "this test needs Node.js: %v", err)
	}
	t.Cleanup(pool.Close)
	return pool
}
