// Command bench measures fits through a running server, on seeded simulated data. From the repository's root:
//
//	go run ./bench [-metric dense_e] [word...]   effective draws per second, beside CmdStan if $CMDSTAN is set
//	go run ./bench -scaling                      time and memory as the data grow
//	go run ./bench -load                         two minutes of mixed traffic at ten times capacity
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	scaling := flag.Bool("scaling", false, "measure how time and memory grow with rows and groups")
	load := flag.Bool("load", false, "overload a server, and fail unless it holds up")
	metric := flag.String("metric", "diag_e", "CmdStan's metric: diag_e, its default, or dense_e")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*scaling, *load, *metric, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(scaling, load bool, metric string, words []string) error {
	folder, err := os.MkdirTemp("", "bayesd-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary := filepath.Join(folder, "bayesd")
	if err := command("go", "build", "-o", binary, "./cmd/server").Run(); err != nil {
		return err
	}
	switch {
	case scaling:
		return measureScaling(binary)
	case load:
		return measureLoad(binary)
	}
	return compareWithStan(binary, stan{os.Getenv("CMDSTAN"), metric, folder}, words)
}

func command(name string, args ...string) *exec.Cmd {
	c := exec.Command(name, args...)
	c.Stderr = os.Stderr
	return c
}
