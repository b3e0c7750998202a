// Package layers holds the order of imports among the module's internal packages.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers has every package under internal. Each may import only those on later lines.
var layers = []string{
	"cli",
	"handlers",
	"terminal workbench",
	"chart contract unpack",
	"bayes/draft bayes/modeltest natural",
	"bayes",
	"bayes/assess bayes/curve bayes/portable",
	"bayes/infer bayes/predict",
	"bayes/posterior bayes/ancestral",
	"bayes/marginal bayes/regression",
	"bayes/design",
	"bayes/resolve bayes/lower",
	"bayes/graph",
	"bayes/plan",
	"bayes/compare bayes/pool bayes/elicit",
	"bayes/conjugate",
	"bayes/summary bayes/loo bayes/hmc bayes/mode bayes/density/densitytest",
	"bayes/dist bayes/density bayes/metric bayes/ir/irtest bayes/metric/metrictest",
	"bayes/smooth bayes/scan bayes/ode",
	"bayes/tape bayes/markov bayes/envelope",
	"bayes/ir",
	"bayes/vector",
	"bayes/syntax bayes/special bayes/progress bayes/bailout table",
	"budget parallel",
	"fault",
}

// importsByPackage reads every file but the tests, whatever machine it is built for.
func importsByPackage(t *testing.T) map[string][]string {
	t.Helper()
	root := os.DirFS("../../internal")
	imports := map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "node_modules":
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil || file.Name.Name == "main" { // a generator is no part of the server
			return err
		}
		list := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			if !slices.Contains(list, imported) {
				list = append(list, imported)
			}
		}
		imports[path.Dir(name)] = list
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestImportsPointDown(t *testing.T) {
	imports := importsByPackage(t)
	depth := map[string]int{}
	for i, layer := range layers {
		for name := range strings.FieldsSeq(layer) {
			depth[name] = i
			if _, exists := imports[name]; !exists {
				t.Errorf("%s is in a layer, but does not exist", name)
			}
		}
	}
	for name, list := range imports {
		if _, isListed := depth[name]; !isListed {
			t.Errorf("%s is in no layer", name)
			continue
		}
		for _, imported := range list {
			other, isInternal := strings.CutPrefix(imported, "bayesd/internal/")
			if isInternal && depth[other] <= depth[name] {
				t.Errorf("%s imports %s, which is not below it", name, other)
			}
		}
	}
}

// The core imports only from the layers below it, so this covers what it imports indirectly too.
func TestOnlyTheTopKnowsOfHTTP(t *testing.T) {
	for name, list := range importsByPackage(t) {
		for _, imported := range list {
			if strings.HasPrefix(imported, "net/http") && name != "handlers" && name != "workbench" {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
