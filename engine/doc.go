// Package engine models how Linux orders and calls its security modules.
//
// # Where to start
//
// Describe a kernel in a [Scenario], whose zero value is Debian's 6.12, and give it to [Evaluate]. The [Report] says
// which modules start, and follows one hook to its machine code and its cost:
//
//	config + command line → order → bind → emit → patch → run → price
//
// For other questions there are these:
//
//   - Which line gives a machine the modules that I want? [Check], or [CheckEach] for many machines.
//   - What changes between two kernels? [Diff].
//   - What does dispatch cost my work? [Workloads], [PriceCounts] or [ReadPerf].
//
// To fill a scenario from a file, use [ReadConfig], [ReadMachine], [ReadProfile] or package kernelimage.
// [Scenario.Link] and [ParseLink] carry one to the playground and back.
//
// Every function is pure and safe for concurrent use. None knows of files, networks or browsers.
package engine
