// Package version tells one build of the program from another.
package version

import (
	"regexp"
	"runtime/debug"

	thirdparty "chatie-local/third_party"
)

// release is make's VERSION, set by the linker. A plain "go build" leaves it to Go's own record of the commit.
var release string

// Program is the tag or the commit that the program was built from, or "(devel)" if the build recorded neither.
func Program() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

// Llama is the release of llama.cpp that the program runs on.
func Llama() string {
	return regexp.MustCompile(`(?m)^LLAMA_TAG := (\S+)`).FindStringSubmatch(thirdparty.Pin)[1]
}

// String names both.
func String() string { return Program() + " (llama.cpp " + Llama() + ")" }
