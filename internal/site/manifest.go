package site

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
)

// manifestName is the file that lists what a build wrote, in the format of sha256sum.
const manifestName = ".lsmlab-files"

// A manifest is the files that are lsmlab's. One that the user has edited no longer matches, and so is theirs.
type manifest map[listed]bool

type listed struct{ name, sum string }

func list(name string, content []byte) listed {
	return listed{name, fmt.Sprintf("%x", sha256.Sum256(content))}
}

func (f Files) manifest() manifest {
	m := manifest{}
	for name, content := range f {
		m[list(name, content)] = true
	}
	return m
}

// holds reports whether the folder's file of that name is a plain file with the listed content.
func (m manifest) holds(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := root.ReadFile(name)
	return err == nil && m[list(name, content)]
}

func (m manifest) write(root *os.Root) error {
	var lines []string
	for file := range m {
		lines = append(lines, file.sum+"  "+file.name+"\n")
	}
	slices.Sort(lines)
	return Replace(root, manifestName, []byte(strings.Join(lines, "")))
}

func readManifest(root *os.Root) manifest {
	text, err := root.ReadFile(manifestName)
	if err != nil {
		return manifest{}
	}
	m := manifest{}
	for line := range strings.Lines(string(text)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		m[listed{name, sum}] = true
	}
	return m
}
