// Package bailout carries a refusal up from deep in a walk of a model, as go/parser does, so that every step of the walk need not
// return an error.
//
// A function that can fail in this way says so, or belongs to a type that does. Whatever is called from outside the passes defers
// Catch, and returns a plain error.
package bailout

type bailout struct{ error }

// Fail stops the walk.
func Fail(err error) { panic(bailout{err}) }

// Check stops the walk if there is an error.
func Check(err error) {
	if err != nil {
		Fail(err)
	}
}

// Must is the value, if there is no error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Catch, when deferred, turns a Fail into its error. Any other panic goes on.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case bailout:
		*err = cause.error
	default:
		panic(cause)
	}
}
