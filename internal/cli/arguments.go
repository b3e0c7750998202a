package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"bayesd/internal/fault"
	"bayesd/internal/handlers"
)

// command is a subcommand.
type command struct {
	path string
	// subject is the field that its first argument gives.
	subject string
	about   string
	// addFlags adds those that only it has.
	addFlags func(*job)
}

var commands = map[string]command{
	"fit":     {"/v1/models/fit", "model", aboutFit, (*job).addFitFlags},
	"predict": {"/v1/models/predict", "fit", aboutPredict, (*job).addPredictFlags},
}

// IsCommand reports whether Run takes a command line that starts with the word.
func IsCommand(word string) bool {
	_, exists := commands[word]
	return exists
}

const aboutFit = `Usage: bayesd fit MODEL [DATA] [flags]

Fits a model, and prints the reply. MODEL is a file, or the text itself if that has a ~.

  bayesd fit 'sales ~ price + (1 | store)' sales.csv --save fit.json
`

const aboutPredict = `Usage: bayesd predict FIT [DATA] [flags]

Predicts the rows of DATA. FIT is a file from bayesd fit --save, or a JSON reply that has a fit.

  bayesd predict fit.json new.csv --output csv > scores.csv
  bayesd predict fit.json new.csv --derive 'total = sum(sales)'
`

const aboutData = `
DATA is CSV, JSON, .xlsx or Parquet, gzipped or not. One file may be -, for standard input.

Flags, before or after the arguments:
`

const aboutStatuses = `
Exit status: 0 converged, 1 failed, 2 wrong usage, 3 input refused, 4 not converged, 130 interrupted.
`

// format is a form of the reply.
type format struct {
	name, mediaType string
	showsWarnings   bool
}

var (
	jsonFormat = format{"json", "application/json", true}
	textFormat = format{"text", "text/plain", true}
	csvFormat  = format{"csv", "text/csv", false}
	svgFormat  = format{"svg", "image/svg+xml", false} // a script cannot read those under a plot
	formats    = []format{jsonFormat, textFormat, csvFormat, svgFormat}
)

// job is a command line, understood.
type job struct {
	command
	flags *flag.FlagSet
	// settings go to the handlers as they were typed, to be checked there.
	settings []handlers.Field
	inputs   []input
	includes []string
	format   format
	saveTo   string
}

func parse(args []string, isForTerminal bool) (*job, error) {
	j := &job{command: commands[args[0]], flags: flag.NewFlagSet(args[0], flag.ContinueOnError), format: jsonFormat}
	if isForTerminal {
		j.format = textFormat
	}
	j.flags.SetOutput(io.Discard) // it would echo an argument's control characters
	j.addSetting("seed", "`number` that fixes the random draws (default: made from the input)")
	j.addSetting("summary", "`JSON` for the summaries, such as '{\"level\": 0.9, \"thresholds\": [0]}'")
	j.addInput("derive", "`questions` such as 'total = sum(y)', or a file of them")
	j.flags.Func("output", "`format`: json, text, csv or svg (default: text on a terminal, or else json)", j.setFormat)
	j.addFlags(j)

	operands, err := j.parseAmongOperands(args[1:])
	switch {
	case err != nil:
		return j, err
	case len(operands) == 0:
		return j, fmt.Errorf("%s is missing", strings.ToUpper(j.subject))
	case len(operands) > 2:
		return j, fmt.Errorf("unexpected argument %s; put quotes around text that has spaces", fault.Quote(operands[2]))
	}
	j.inputs = append(j.inputs, input{j.subject, operands[0]})
	if len(operands) == 2 {
		j.inputs = append(j.inputs, input{"data", operands[1]})
	}
	return j, j.check()
}

func (j *job) addFitFlags() {
	j.addSetting("chains", "`number` of chains (default 4)")
	j.addSetting("draws", "`number` of draws in each chain (default 1000)")
	j.addSetting("method", "`name`: auto, nuts or quap (default auto)")
	j.addSetting("plot", "`kind` of plot for --output svg, such as forest or trace")
	j.addSetting("predictor", "`column` along which --output svg draws the fitted curve")
	j.addInput("predict", "`file` of new rows to predict")
	j.addInclude("loo, checks, states, plots, fit, draws, prediction_draws, derived_draws, log_likelihood")
	j.flags.StringVar(&j.saveTo, "save", "", "`file` for the portable fit, which bayesd predict takes")
}

func (j *job) addPredictFlags() { j.addInclude("prediction_draws, derived_draws") }

// addSetting lets a later value replace an earlier one, so that a script's defaults can be overridden.
func (j *job) addSetting(name, usage string) {
	j.flags.Func(name, usage, func(value string) error {
		j.settings = slices.DeleteFunc(j.settings, func(f handlers.Field) bool { return f.Name == name })
		j.settings = append(j.settings, handlers.Field{Name: name, Content: []byte(value)})
		return nil
	})
}

func (j *job) addInput(name, usage string) {
	j.flags.Func(name, usage, func(argument string) error {
		if j.has(name) {
			return errors.New("it is given twice")
		}
		j.inputs = append(j.inputs, input{name, argument})
		return nil
	})
}

func (j *job) addInclude(parts string) {
	j.flags.Func("include", "`parts` to add, with commas between: "+parts, func(list string) error {
		for part := range strings.SplitSeq(list, ",") {
			j.includes = append(j.includes, strings.TrimSpace(part))
		}
		return nil
	})
}

func (j *job) setFormat(name string) error {
	i := slices.IndexFunc(formats, func(f format) bool { return f.name == name })
	if i < 0 {
		return errors.New("it is a format, which is json, text, csv or svg; for a file, use >")
	}
	j.format = formats[i]
	return nil
}

func (j *job) has(field string) bool {
	return slices.ContainsFunc(j.inputs, func(in input) bool { return in.field == field })
}

// parseAmongOperands goes on where package flag stops, which is at the first operand. All that follows -- is operands.
func (j *job) parseAmongOperands(args []string) (operands []string, err error) {
	var last []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, last = args[:i], args[i+1:]
	}
	for {
		if err := j.flags.Parse(args); err != nil {
			return nil, err
		}
		if j.flags.NArg() == 0 {
			return append(operands, last...), nil
		}
		operands, args = append(operands, j.flags.Arg(0)), j.flags.Args()[1:]
	}
}

func (j *job) check() error {
	fromStandardInput := 0
	for _, in := range j.inputs {
		if in.argument == standardInput {
			fromStandardInput++
		}
	}
	switch isFit := j.subject == "model"; {
	case fromStandardInput > 1:
		return errors.New("only one file can be -, for standard input")
	case j.saveTo == standardInput:
		return errors.New("--save takes a file; to print the fit, use --include fit")
	case !isFit && !j.has("data") && !j.has("derive"):
		return errors.New("give DATA, the rows to predict, or --derive, questions about the fit")
	case isFit && j.format == csvFormat && (j.has("predict") || j.has("derive")):
		return errors.New("a fit's CSV holds only its draws; for predictions as CSV, --save the fit and run bayesd predict")
	}
	return nil
}

func (j *job) help() string {
	var text strings.Builder
	text.WriteString(j.about + aboutData)
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	j.flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(columns, "  --%s %s\t%s\n", f.Name, strings.ToUpper(value), usage)
	})
	_ = columns.Flush() // a builder cannot fail
	return text.String() + aboutStatuses
}
