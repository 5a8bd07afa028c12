package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCalibrateReplacesOnlyAProfile(t *testing.T) {
	profile, err := os.ReadFile("../../engine/testdata/profile-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for name, text := range map[string]string{"old.json": string(profile), "empty": "", "notes.txt": "my notes\n"} {
		err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]bool{
		"new.json": true, "old.json": true, "empty": true, "notes.txt": false, ".": false, "nowhere/new.json": false,
	} {
		err := new(cli).mayReplace(filepath.Join(folder, name))
		if (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
