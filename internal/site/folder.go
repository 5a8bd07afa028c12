package site

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Write puts the files in a folder, which may hold files of the user's too. It replaces
// and removes only what an earlier build wrote. If anything else is in the way, it writes nothing.
func (f Files) Write(dir string) error {
	err := f.Fit(dir)
	if err != nil {
		return err
	}
	err = os.MkdirAll(dir, 0o755)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	earlier, now := readManifest(root), f.manifest()
	// Both builds are listed until this one is whole, so that one cut short can be run again.
	both := maps.Clone(earlier)
	maps.Copy(both, now)
	err = both.write(root)
	if err != nil {
		return err
	}
	for name, content := range f {
		err = root.MkdirAll(path.Dir(name), 0o755)
		if err == nil {
			err = Replace(root, name, content)
		}
		if err != nil {
			return err
		}
	}
	for e := range earlier {
		_, current := f[e.name]
		if current || !earlier.holds(root, e.name) {
			continue
		}
		err = removeFile(root, e.name)
		if err != nil {
			return err
		}
	}
	return now.write(root)
}

// Fit reports whether Write would refuse the folder, and changes nothing.
func (f Files) Fit(dir string) error {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer root.Close()

	ours := readManifest(root)
	maps.Copy(ours, f.manifest())
	var inTheWay []string
	for name := range f {
		_, err := root.Lstat(name)
		if !errors.Is(err, fs.ErrNotExist) && !ours.holds(root, name) {
			inTheWay = append(inTheWay, name)
		}
	}
	if len(inTheWay) == 0 {
		return nil
	}
	slices.Sort(inTheWay)
	const named = 5
	if more := len(inTheWay) - named; more > 0 {
		inTheWay = append(inTheWay[:named], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("nothing was written, because these files in %s are not as a build left them: %s; "+
		"move them away, or choose another folder", dir, strings.Join(inTheWay, ", "))
}

// Replace writes a file whole or not at all. Half a file, as a full disk leaves, would later be taken for the user's.
func Replace(root *os.Root, name string, content []byte) error {
	partial := name + ".lsmlab-partial"
	err := root.WriteFile(partial, content, 0o644)
	if err == nil {
		err = root.Rename(partial, name)
	}
	if err != nil {
		_ = root.Remove(partial) // it may never have been made
	}
	return err
}

// removeFile removes a file, and the folders that this leaves empty.
func removeFile(root *os.Root, name string) error {
	err := root.Remove(name)
	if err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := root.Lstat(dir)
		if err != nil || !info.IsDir() {
			break
		}
		_ = root.Remove(dir) // fails, as it should, on a folder that holds anything
	}
	return nil
}

// Read loads a site that Write wrote.
func Read(dir string) (Files, error) {
	files, tree := Files{}, os.DirFS(dir)
	_, err := fs.Stat(tree, "widget.js")
	if err != nil {
		return nil, fmt.Errorf("%s is not a built site: it has no widget.js", dir)
	}
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != manifestName {
			files[name], err = fs.ReadFile(tree, name)
		}
		return err
	})
	return files, err
}
