package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// saveWhole renames a finished file over the path, so that a reader finds the old fit or the new, and never part of one.
func saveWhole(path string, content []byte) error {
	draft, target, err := createBeside(path)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

func checkWritable(path string, inputs []input) error {
	for _, in := range inputs {
		if areOneFile(path, in.argument) {
			return errors.New("that is the file of the " + in.field)
		}
	}
	draft, _, err := createBeside(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func areOneFile(path, other string) bool {
	first, err := os.Stat(path)
	second, otherErr := os.Stat(other)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// createBeside makes an empty file to take the place of the target, which is the path with its links followed.
func createBeside(path string) (draft *os.File, target string, err error) {
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return nil, "", errors.New("it is not a regular file")
		}
		mode = old.Mode().Perm() // a private fit stays private
	}
	if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	name := filepath.Join(filepath.Dir(target), ".bayesd-"+rand.Text())
	draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err // the draft's name would mean nothing to the user
	}
	return draft, target, err
}
