package composition

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/dop251/goja"

	"cortex/internal/platform/fault"
)

const (
	scriptTimeout = time.Minute
	// maxCallDepth stops a schema that is nested without end before it takes all the memory.
	maxCallDepth = 2_000
)

var errScriptTimeout = fault.BadInput.Errorf("the schemas did not compose within %s", scriptTimeout)

// The pattern names dist, not the bundle, so that Go compiles before the bundle is built.
//
//go:embed all:dist
var dist embed.FS

// runScript calls a function of src/bundle.ts. Each call has an interpreter of its own, which can reach neither files
// nor the network, and nothing of it stays in memory afterwards.
func runScript[Result any](ctx context.Context, function string, input any) (Result, error) {
	var output struct {
		Result  Result `json:"result"`
		Refusal string `json:"refusal"`
	}
	ctx, cancel := context.WithTimeoutCause(ctx, scriptTimeout, errScriptTimeout)
	defer cancel()

	argument, err := json.Marshal(input)
	if err != nil {
		return output.Result, fmt.Errorf("encode the input of %s: %w", function, err)
	}
	text, err := interpret(ctx, function, string(argument))
	switch {
	case ctx.Err() != nil:
		return output.Result, context.Cause(ctx)
	case errors.As(err, new(*goja.StackOverflowError)):
		return output.Result, fault.BadInput.Errorf("a schema is nested too deeply to compose")
	case err != nil:
		return output.Result, fmt.Errorf("run %s: %w", function, err)
	}
	if err := json.Unmarshal([]byte(text), &output); err != nil {
		return output.Result, fmt.Errorf("read the result of %s: %w", function, err)
	}
	if output.Refusal != "" {
		return output.Result, fault.BadInput.Errorf("%s", output.Refusal)
	}
	return output.Result, nil
}

func interpret(ctx context.Context, function, argument string) (string, error) {
	bundle, err := dist.ReadFile("dist/js/composer.js")
	if err != nil {
		return "", errors.New("this binary was built without the composer: build it with `make build`")
	}
	interpreter := goja.New()
	interpreter.SetMaxCallStackSize(maxCallDepth)
	stop := context.AfterFunc(ctx, func() { interpreter.Interrupt(ctx.Err()) })
	defer stop()

	if _, err := interpreter.RunScript("composer.js", string(bundle)); err != nil {
		return "", fmt.Errorf("load the composer: %w", err)
	}
	call, ok := goja.AssertFunction(interpreter.Get("composer").ToObject(interpreter).Get(function))
	if !ok {
		return "", errors.New("the composer has no such function")
	}
	result, err := call(goja.Undefined(), interpreter.ToValue(argument))
	if err != nil {
		return "", err
	}
	return result.String(), nil
}
