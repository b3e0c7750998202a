package syntax

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"bayesd/internal/fault"
)

func TestPrint(t *testing.T) {
	for text, want := range map[string]string{
		"((a)+(b*x))":                     "a + b * x",
		"(a-b)-(c-d)":                     "a - b - (c - d)",
		"(-a)^(-b)+(-(a^b))":              "(-a)^-b + -a^b",
		"(a^b)^(c^d)":                     "(a^b)^c^d",
		"(a<b)==(c<(-1))":                 "(a < b) == (c < -1)",
		"β x_i²":                          "β * x_i^2",
		"f(1e6,1.50,1e-7,2e20,lower = 0)": "f(1000000, 1.5, 1e-7, 2e20, lower=0)",
		"`a b`['say \"x\"',2]":            "`a b`[\"say \\\"x\\\"\", 2]",
	} {
		if got := Print(mustParse(t, "y = "+text).Statements[0].Right); got != want {
			t.Errorf("%s prints as %s, want %s", text, got, want)
		}
	}
	if got, want := mustParse(t, "alist(y~f(m), m<-1)").String(), "y ~ f(m)\nm = 1"; got != want {
		t.Errorf("the model prints as %q, want %q", got, want)
	}
}

func checkRoundTrip(t *testing.T, m *Model) {
	t.Helper()
	if got, want := modelShape(mustParse(t, m.String())), modelShape(m); got != want {
		t.Fatalf("%s\nparses to %s\nbut was %s", m, got, want)
	}
}

func randomExpr(r *rand.Rand, depth int) Expr {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	if depth == 0 {
		return []Expr{
			&Number{Value: float64(r.IntN(10))},
			&Number{Value: r.Float64() * math.Pow10(r.IntN(60)-30)},
			&Text{Value: pick("", "New York", `"'\`, "# ;", "“é”")},
			&Name{Text: pick("a", "x_i", "σ", "e1", ".b", "for", "alist")},
			&Name{Text: pick("a b", "x_i", "`\\", "2"), Quoted: true},
		}[r.IntN(5)]
	}
	child := func() Expr { return randomExpr(r, r.IntN(depth)) }
	call := func() Expr {
		c := &Call{Name: pick("f", "sqrt", "abs", "c")}
		for range r.IntN(3) {
			c.Args = append(c.Args, Arg{Name: pick("", "", "sd"), Value: child()})
		}
		return c
	}
	switch r.IntN(10) {
	case 0, 1:
		return &Unary{X: child()}
	case 2:
		return call()
	case 3:
		return &Index{Base: &Name{Text: "a"}, Indexes: []Expr{child(), child()}}
	case 4:
		return &Index{Base: call(), Indexes: []Expr{child()}}
	}
	return &Binary{Op: pick("+", "-", "*", "/", "^", "^", "==", "!=", "<", "<=", ">", ">="), X: child(), Y: child()}
}

func TestPrintedModelsParseToTheSameTree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var m Model
		for range 1 + r.IntN(3) {
			m.Statements = append(m.Statements, Statement{Left: randomExpr(r, r.IntN(3)), Random: r.IntN(2) == 0, Right: randomExpr(r, 7)})
		}
		checkRoundTrip(t, &m)
		checkBraces(t, m.LaTeX())
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range expressions {
		f.Add("y = " + c.text)
	}
	for _, c := range models {
		f.Add(c.text)
	}
	for _, c := range slips {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			if refusal, ok := errors.AsType[*fault.Error](err); !ok || len(refusal.Faults) == 0 || len(refusal.Faults) > maxFaults {
				t.Fatalf("not a refusal with one to ten faults: %v", err)
			}
			return
		}
		checkBraces(t, m.LaTeX())
		if len(m.String()) <= MaxLength { // printing adds spaces
			checkRoundTrip(t, m)
		}
	})
}
