package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
	"bayesd/internal/handlers"
	"bayesd/internal/unpack"
)

const standardInput = "-"

// input is a field whose argument may name a file.
type input struct{ field, argument string }

// call reads the inputs.
func (j *job) call(ctx context.Context, stdin io.Reader) (handlers.Call, error) {
	call := handlers.Call{
		Path: j.path, Fields: j.settings, MediaType: j.format.mediaType,
		KeepsFit: j.saveTo != "", ShowsFit: slices.Contains(j.includes, "fit"),
	}
	for _, part := range j.includes {
		call.Fields = append(call.Fields, handlers.Field{Name: "include", Content: []byte(part)})
	}
	for _, in := range j.inputs {
		content, err := in.await(ctx, stdin)
		if err == nil && in.field == "fit" {
			content, err = fitWithin(ctx, content)
		}
		if err != nil {
			return call, in.refuse(err)
		}
		call.Fields = append(call.Fields, handlers.Field{Name: in.field, Content: content})
	}
	return call, nil
}

func (in input) refuse(err error) error {
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofPath.Err
	}
	return handlers.Refusal(fault.Visible("cannot read "+in.field+" from "+in.argument+": "+err.Error()) + "\n")
}

// await gives up when ctx ends, which a read from a terminal or a pipe would not.
func (in input) await(ctx context.Context, stdin io.Reader) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = in.read(ctx, stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (in input) read(ctx context.Context, stdin io.Reader) ([]byte, error) {
	if in.argument == standardInput {
		return unpack.ReadAll(ctx, stdin, 0, handlers.MaxFieldBytes)
	}
	if _, err := os.Stat(in.argument); err != nil && in.mayBeText() {
		return []byte(in.argument), nil
	}
	file, err := os.Open(in.argument)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return unpack.ReadAll(ctx, file, 0, handlers.MaxFieldBytes)
}

func (in input) mayBeText() bool {
	switch in.field {
	case "model":
		isHomePath := strings.HasPrefix(in.argument, "~/") // in quotes, which kept the shell from expanding it
		return strings.Contains(in.argument, "~") && !isHomePath
	case "derive":
		return strings.Contains(in.argument, "=") || strings.Contains(in.argument, "<-")
	}
	return false
}

// fitWithin takes a portable fit, or a whole reply that has one.
func fitWithin(ctx context.Context, content []byte) ([]byte, error) {
	text, err := unpack.File{Content: content, Limit: handlers.MaxFieldBytes}.Text(ctx)
	if err != nil {
		return nil, err
	}
	var members struct {
		Fit    jsontext.Value `json:"fit"`
		Format jsontext.Value `json:"format"`
	}
	switch err := json.Unmarshal(text, &members); {
	case err == nil && members.Fit != nil:
		return members.Fit, nil
	case err == nil && members.Format != nil:
		return text, nil
	}
	return nil, errors.New("it holds no whole fit; make one with bayesd fit --save")
}
