// Package stepstest follows the steps that lsmlab check gives, on a small Debian system under QEMU.
// It is opt-in, with make test-steps, which builds the disk. Each test works on a copy of it.
package stepstest
