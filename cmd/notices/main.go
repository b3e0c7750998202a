// Command notices writes the licence notices of all that is built into the server: Go, the modules with their fonts, and Swagger UI.
// It takes the file to write, and runs from the repository's root with the server's GOOS and GOARCH, if those are given after it.
package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The module that holds Swagger UI leaves out its notices, so these are from its own release, swagger-ui-dist.
//
//go:embed swagger-ui-*
var bundled embed.FS

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: notices FILE [GOOS=… GOARCH=…]")
	}
	text, err := notices(context.Background(), os.Args[2:])
	if err == nil {
		err = os.WriteFile(os.Args[1], text, 0o644) // anyone may read them
	}
	if err != nil {
		log.Fatal(err)
	}
}

// component is something that is built in, and the folders within it whose notices apply.
type component struct {
	files   fs.FS
	folders map[string]bool
}

func notices(ctx context.Context, environment []string) ([]byte, error) {
	components, err := linked(ctx, environment)
	if err != nil {
		return nil, err
	}
	releases, _ := bundled.ReadDir(".") // embedded, so it cannot fail
	for _, release := range releases {
		files, _ := fs.Sub(bundled, release.Name())
		components[release.Name()] = component{files, map[string]bool{".": true}}
	}
	text := bytes.NewBufferString("bayesd includes the following software and fonts, each under its own terms.\n")
	for _, name := range slices.Sorted(maps.Keys(components)) {
		if err := components[name].write(text, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return text.Bytes(), nil
}

// linked asks the go command for the server's packages, and groups them by module.
func linked(ctx context.Context, environment []string) (map[string]component, error) {
	const format = `{{if .Standard}}Go{{"\t"}}{{.Root}}{{"\t"}}.` +
		`{{else if not .Module.Main}}{{.Module}}{{"\t"}}{{.Module.Dir}}{{"\t"}}.{{slice .ImportPath (len .Module.Path)}}{{end}}`
	list := exec.CommandContext(ctx, "go", "list", "-deps", "-f", format, "bayesd/cmd/server")
	list.Env, list.Stderr = append(os.Environ(), environment...), os.Stderr
	packages, err := list.Output()
	if err != nil {
		return nil, err
	}
	components := map[string]component{}
	for line := range strings.Lines(string(packages)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		name, root, folder := fields[0], fields[1], path.Clean(fields[2])
		if _, seen := components[name]; !seen {
			components[name] = component{os.DirFS(root), map[string]bool{".": true}}
		}
		for ; folder != "."; folder = path.Dir(folder) {
			components[name].folders[folder] = true
		}
	}
	return components, nil
}

// isNotice matches files, and folders such as THIRD_PARTY_LICENSES.
var isNotice = regexp.MustCompile(`(?i)licen[cs]e|^copying|^notice|^patents`)

func (c component) write(out *bytes.Buffer, name string) error {
	before := out.Len()
	err := fs.WalkDir(c.files, ".", func(file string, entry fs.DirEntry, err error) error {
		applies := slices.ContainsFunc(strings.Split(file, "/"), isNotice.MatchString)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !applies && !c.folders[file]:
			return fs.SkipDir
		case entry.IsDir() || !applies || path.Ext(file) == ".go":
			return nil
		}
		text, err := fs.ReadFile(c.files, file)
		fmt.Fprintf(out, "\n%s\n%s: %s\n\n%s", strings.Repeat("=", 80), name, file, text)
		return err
	})
	if err == nil && out.Len() == before {
		return errors.New("it has no licence")
	}
	return err
}
