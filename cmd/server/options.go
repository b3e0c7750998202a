package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"bayesd/internal/handlers"
)

type options struct {
	handlers.Config
	addr, pprofAddr, tokenFile string
	corsOrigins                string
	memoryLimit                int64
	drainDelay, grace          time.Duration
	logLevel                   slog.Level
	logFormat                  string
	showVersion                bool
}

const usage = `Usage:
  bayesd [flags]                      serve the API and the workbench
  bayesd fit MODEL [DATA] [flags]     fit a model; see bayesd fit --help
  bayesd predict FIT [DATA] [flags]   predict from a saved fit; see bayesd predict --help

Flags of the server:
`

// parseOptions reads flags over environment variables over defaults, and reports errors to output.
func parseOptions(args []string, getenv func(string) string, output io.Writer) (options, error) {
	o := options{Config: handlers.DefaultConfig()}
	o.Version = buildVersion()
	flags := flag.NewFlagSet("bayesd", flag.ContinueOnError)
	flags.SetOutput(output)
	flags.Usage = func() {
		fmt.Fprint(output, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&o.addr, "addr", "127.0.0.1:8080", "`host:port` to listen on")
	flags.Int64Var(&o.MaxBodyBytes, "max-body-bytes", o.MaxBodyBytes, "size of the largest request body")
	flags.IntVar(&o.MaxBatch, "max-batch", o.MaxBatch, "most requests in one batch")
	flags.Int64Var(&o.memoryLimit, "memory-bytes", 0, "memory that the process may use (default: the least of its container's, GOMEMLIMIT and the machine's)")
	flags.IntVar(&o.Queue, "queue", o.Queue, "most requests that wait for each of short work, long work and memory")
	flags.DurationVar(&o.Wait, "queue-wait", o.Wait, "longest wait in a queue")
	flags.StringVar(&o.tokenFile, "token-file", "", "`file` of bearer tokens, one a line; without it no token is needed")
	flags.StringVar(&o.corsOrigins, "cors-origin", "", "`origins` whose pages may call the API, with commas between, such as https://app.example.com; or * (default: none)")
	flags.StringVar(&o.pprofAddr, "pprof-addr", "", "`host:port` for Go's profiler, which needs no token (default: off)")
	flags.DurationVar(&o.Timeout, "timeout", o.Timeout, "deadline of a request")
	flags.DurationVar(&o.drainDelay, "drain-delay", 0, "time to go on accepting requests after SIGTERM, with /readyz off")
	flags.DurationVar(&o.grace, "grace", 70*time.Second, "time then given to requests that are still running")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "`level`: debug (logs every request), info (those refused), warn or error")
	flags.StringVar(&o.logFormat, "log-format", "json", "json or text")

	var problems []error
	flags.VisitAll(func(f *flag.Flag) {
		name := "BAYESD_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		f.Usage += " [$" + name + "]"
		if value := getenv(name); value != "" {
			if err := f.Value.Set(value); err != nil {
				problems = append(problems, fmt.Errorf("invalid value %q for %s: %w; the default is %s", value, name, err, f.DefValue))
			}
		}
	})
	flags.BoolVar(&o.showVersion, "version", false, "print the version and exit")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		problems = append(problems, fmt.Errorf("unexpected argument %q; see --help", flags.Arg(0)))
	}
	err := errors.Join(append(problems, o.check(), o.readTokens(), o.readOrigins())...)
	if err != nil {
		fmt.Fprintln(output, err)
	}
	return o, err
}

func (o options) check() error {
	switch {
	case o.MaxBodyBytes <= 0 || o.Timeout <= 0 || o.MaxBatch <= 0:
		return errors.New("--max-body-bytes, --max-batch and --timeout must be above 0")
	case o.drainDelay < 0 || o.grace < 0 || o.Queue < 0 || o.Wait < 0:
		return errors.New("--drain-delay, --grace, --queue and --queue-wait must not be negative")
	case o.memoryLimit != 0 && o.memoryLimit < leastMemory:
		return fmt.Errorf("--memory-bytes must be at least %d", leastMemory)
	case o.logFormat != "json" && o.logFormat != "text":
		return fmt.Errorf("--log-format must be json or text, not %q", o.logFormat)
	}
	return nil
}

// readOrigins refuses what a browser would never send, such as a path, since that would silently match nothing.
func (o *options) readOrigins() error {
	for origin := range strings.FieldsFuncSeq(o.corsOrigins, func(r rune) bool { return r == ',' || r == ' ' }) {
		origin = strings.TrimSuffix(origin, "/")
		parsed, err := url.Parse(origin)
		if origin != "*" && (err != nil || parsed.Host == "" || origin != parsed.Scheme+"://"+parsed.Host || strings.Contains(origin, "*")) {
			return fmt.Errorf("--cors-origin takes a scheme and a host, such as https://app.example.com, or *; not %q", origin)
		}
		o.CORSOrigins = append(o.CORSOrigins, origin)
	}
	return nil
}

// readTokens takes each line that is neither empty nor a # comment. A file with none would silently leave the server open.
func (o *options) readTokens() error {
	if o.tokenFile == "" {
		return nil
	}
	text, err := os.ReadFile(o.tokenFile)
	if err != nil {
		return fmt.Errorf("--token-file: %w", err)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		if token := strings.TrimSpace(line); token != "" && !strings.HasPrefix(token, "#") {
			o.Tokens = append(o.Tokens, token)
		}
	}
	if o.Tokens == nil {
		return fmt.Errorf("--token-file: %s holds no token", o.tokenFile)
	}
	return nil
}

func (o options) logger(output io.Writer) *slog.Logger {
	settings := &slog.HandlerOptions{Level: o.logLevel}
	if o.logFormat == "text" {
		return slog.New(slog.NewTextHandler(output, settings))
	}
	return slog.New(slog.NewJSONHandler(output, settings))
}
