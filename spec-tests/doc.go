// Package spectests holds the tests that run whole suites on Ingot's machine
// code. The tools that they and the commands "spec" and "diff" use are in its
// subdirectories; docs/testing.md is the guide.
package spectests
