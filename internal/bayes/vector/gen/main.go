// Command gen writes the AVX2 and FMA kernels of package vector. It is a module of its own so
// that the service does not depend on avo. Run it with go generate in the directory above.
package main

import (
	"flag"
	"log"
	"os"
	"regexp"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	build.ConstraintExpr("!purego")
	linearKernels()
	unaryKernels()
	build.Generate()

	// When sixteen registers are too few, avo silently takes those that only AVX-512 has.
	assembly, err := os.ReadFile(flag.Lookup("out").Value.String())
	if err != nil {
		log.Fatal(err)
	}
	if name := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(assembly); name != nil {
		log.Fatalf("AVX2 has no register %s: interleave fewer vectors", name)
	}
}
