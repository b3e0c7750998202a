// Command server runs bayesd, the Bayesian inference service, or with a subcommand one fit or prediction.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"bayesd/internal/cli"
	"bayesd/internal/handlers"
)

// version is set at link time with -X main.version=….
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills

	if args := os.Args[1:]; len(args) > 0 && cli.IsCommand(args[0]) {
		os.Exit(int(cli.Run(ctx, args, cli.StandardStreams(), limitMemory(0))))
	}

	// The collector runs when the heap doubles, which for so small a heap is every few hundred
	// requests. Pages that are never touched count towards it, and take no memory.
	ballast := make([]byte, 16<<20)
	code := run(ctx, os.Args[1:], os.Getenv, os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

// run serves until ctx ends, and returns the exit code.
func run(ctx context.Context, args []string, getenv func(string) string, stdout, stderr io.Writer) int {
	options, err := parseOptions(args, getenv, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case options.showVersion:
		fmt.Fprintln(stdout, "bayesd", options.Version)
		return 0
	}
	log := options.logger(stderr)
	if err := serve(ctx, options, log); err != nil {
		log.Error("failed", "error", err)
		return 1
	}
	return 0
}

func serve(ctx context.Context, options options, log *slog.Logger) error {
	options.Memory = limitMemory(options.memoryLimit)
	api, err := handlers.New(ctx, options.Config, log)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", options.addr)
	if err != nil {
		return err
	}
	requests, abandon := context.WithCancelCause(context.WithoutCancel(ctx))
	defer abandon(nil)
	server := &http.Server{
		BaseContext:       func(net.Listener) context.Context { return requests },
		Handler:           api,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       handlers.TransferGrace,           // extended as a long body arrives
		WriteTimeout:      options.Timeout + 30*time.Second, // leaves time to send a reply made at the deadline
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	log.Info("listening", "addr", listener.Addr().String(), "workbench", "http://"+listener.Addr().String()+"/",
		"version", options.Version, "cores", options.Cores, "memory_budget_bytes", options.Memory)
	if options.pprofAddr != "" {
		profiler, err := startProfiler(ctx, options.pprofAddr, log)
		if err != nil {
			return errors.Join(err, server.Close())
		}
		defer func() { _ = profiler.Close() }()
	}

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	api.Drain()
	time.Sleep(options.drainDelay)
	// When the grace period ends, the requests that are left have a moment to tell their callers.
	const lastWords = 2 * time.Second
	defer time.AfterFunc(options.grace, func() { abandon(handlers.ErrStopping) }).Stop()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), options.grace+lastWords)
	defer cancel()
	if err := server.Shutdown(grace); err != nil || requests.Err() != nil {
		return fmt.Errorf("requests were still running after %v: %w", options.grace, errors.Join(context.Cause(requests), server.Close()))
	}
	log.Info("stopped")
	return nil
}

// buildVersion is the version given at link time, or else what the Go toolchain recorded.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
