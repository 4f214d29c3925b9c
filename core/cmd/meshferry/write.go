package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/meshferry/meshferry/core"
)

// writeAll writes all outputs or none: each goes to a hidden file first, and the main one gets its name last.
func writeAll(paths []string, outputs []core.Output) error {
	defer holdSignals()()
	folder := filepath.Dir(paths[0])
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	drafts := make([]string, len(paths))
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft) // It is gone already unless something failed, and that is the error to report.
		}
	}()
	for i, output := range outputs {
		if info, err := os.Stat(paths[i]); err == nil && !info.Mode().IsRegular() {
			return errors.New(paths[i] + " is not a regular file")
		}
		drafts[i] = filepath.Join(folder, fmt.Sprintf(".meshferry-%d-%d", os.Getpid(), i))
		if err := os.WriteFile(drafts[i], output.Data, 0o666); err != nil {
			return about(paths[i], err)
		}
	}
	for i, draft := range slices.Backward(drafts) {
		if err := os.Rename(draft, paths[i]); err != nil {
			return about(paths[i], err)
		}
	}
	return nil
}

// about puts the output's name in the place of its draft's.
func about(output string, err error) error {
	return fmt.Errorf("%s: %w", output, cmp.Or(errors.Unwrap(err), err))
}
