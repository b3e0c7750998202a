package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"bayesd/internal/fault"
)

// shape writes a tree in prefix form, without positions and independently of Print.
func shape(e Expr) string {
	var parts []string
	switch e := e.(type) {
	case *Number:
		return fmt.Sprint(e.Value)
	case *Text:
		return fmt.Sprintf("%q", e.Value)
	case *Name:
		if e.Quoted {
			return "<" + e.Text + ">"
		}
		return e.Text
	case *Unary:
		parts = []string{"neg", shape(e.X)}
	case *Binary:
		parts = []string{e.Op, shape(e.X), shape(e.Y)}
	case *Index:
		parts = []string{"index", shape(e.Base)}
		for _, index := range e.Indexes {
			parts = append(parts, shape(index))
		}
	case *Call:
		parts = []string{e.Name}
		for _, arg := range e.Args {
			parts = append(parts, strings.TrimPrefix(arg.Name+":"+shape(arg.Value), ":"))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func modelShape(m *Model) string {
	var statements []string
	for _, s := range m.Statements {
		relation := " = "
		if s.Random {
			relation = " ~ "
		}
		statements = append(statements, shape(s.Left)+relation+shape(s.Right))
	}
	return strings.Join(statements, "; ")
}

func mustParse(t *testing.T, text string) *Model {
	t.Helper()
	m, err := Parse(text)
	if err != nil {
		t.Fatalf("Parse(%s): %v", fault.Quote(text), err)
	}
	return m
}

func mustRefuse(t *testing.T, text string) *fault.Error {
	t.Helper()
	_, err := Parse(text)
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		t.Fatalf("Parse(%s) = %v, want a refusal", fault.Quote(text), err)
	}
	return refusal
}

var expressions = []struct{ text, want string }{
	{"a + b * x - c", "(- (+ a (* b x)) c)"},
	{"a / b / c", "(/ (/ a b) c)"},
	{"-0.5^2", "(neg (^ 0.5 2))"},
	{"2^3^2", "(^ 2 (^ 3 2))"},
	{"2^-1 * 3", "(* (^ 2 (neg 1)) 3)"},
	{"-a * +b", "(* (neg a) b)"},
	{"a + 1 >= b * 2", "(>= (+ a 1) (* b 2))"},
	{"(a < b) == (x < -1)", "(== (< a b) (< x (neg 1)))"},
	{"c(1, .5, 1., 1e-3, 2E+2, 1e−3)", "(c 1 0.5 1 0.001 200 0.001)"},
	{"β x_i^2", "(* β (^ x_i 2))"},
	{"a + 2x_i z_i / 3", "(+ a (/ (* (* 2 x_i) z_i) 3))"},
	{"(a / b) x_i", "(* (/ a b) x_i)"},
	{"c(a, b)[g, h[i]]", "(index (c a b) g (index h i))"},
	{"Gamma (shape = k, x == 1, Flat())", "(Gamma shape:k (== x 1) (Flat))"},
	{"`sold # units` + Acid.Conc. + β₀ + 身長", "(+ (+ (+ <sold # units> Acid.Conc.) β₀) 身長)"},
	{"e\u0301 == ' e\u0301 '", `(== é "é")`},
	{`c(“a”, ‘b’, „c“, "it's", "a\"b\\", "c:\d", "+")`, `(c "a" "b" "c" "it's" "a\"b\\" "c:\\d" "+")`},
	{"a − b × c · d ** 2", "(- a (* (* b c) (^ d 2)))"},
	{"c(a ≤ b, a ≥ b, a ≠ b)", "(c (<= a b) (>= a b) (!= a b))"},
	{"-x² + x²³ + x⁻¹", "(+ (+ (neg (^ x 2)) (^ x 23)) (^ x (neg 1)))"},
	{"sig\u200bma\u00a0+\u200b 1", "(+ sigma 1)"},
}

func TestExpressions(t *testing.T) {
	for _, c := range expressions {
		if got := shape(mustParse(t, "y = "+c.text).Statements[0].Right); got != c.want {
			t.Errorf("%s is %s, want %s", c.text, got, c.want)
		}
	}
}

var models = []struct {
	text, want string
	alist      bool
}{
	{"a ~ b\nc = d\r\ne <- f\rg ← h;; i ∼ j\u2028k<-1", "a ~ b; c = d; e = f; g = h; i ~ j; k = 1", false},
	{"\ufeff# title\n\nlogit(p) = a # why\n", "(logit p) = a", false},
	{"y ~\n f(a\n + b,\n c\n)\nm =\n a + # more\n\n b", "y ~ (f (+ a b) c); m = (+ a b)", false},
	{"m = b\nx_i ~ d", "m = b; x_i ~ d", false},
	{"m = b\n(-x) ~ d", "m = b; (neg x) ~ d", false},
	{"alist = for", "alist = for", false},
	{"alist(a ~ f(1), b <- 2,)", "a ~ (f 1); b = 2", true},
	{"m1 <- alist(\n a ~ b\n x_i = c\n + d\n e\n ~ f\n);\n", "a ~ b; x_i = (+ c d); e ~ f", true},
	{"m = alist(a = 1\n, b = 2)", "a = 1; b = 2", true},
}

func TestStatements(t *testing.T) {
	for _, c := range models {
		m := mustParse(t, c.text)
		if got := modelShape(m); got != c.want || m.Alist != c.alist {
			t.Errorf("%q is %s (alist %t), want %s (alist %t)", c.text, got, m.Alist, c.want, c.alist)
		}
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	right := mustParse(t, "# μ\r\nμ = (α + β) * -f(x)[1]").Statements[0].Right.(*Binary)
	negated := right.Y.(*Unary)
	got := []Pos{right.Position(), right.X.Position(), negated.Position(), negated.X.Position()}
	if want := []Pos{{Line: 2, Column: 5}, {Line: 2, Column: 6}, {Line: 2, Column: 15}, {Line: 2, Column: 16}}; !slices.Equal(got, want) {
		t.Errorf("positions are %v, want %v", got, want)
	}
}

var slips = []struct {
	text     string
	at       Pos
	mentions string
}{
	{"", Pos{Line: 1, Column: 1}, "empty"},
	{"alist( )", Pos{Line: 1, Column: 1}, "empty"},
	{"a ~ b\nNormal(0, 1)\nc ~ d", Pos{Line: 2, Column: 1}, "no ~ or ="},
	{"mu = a\n  + b * x\n  - c", Pos{Line: 2, Column: 3}, "end of the previous line"},
	{"mu = a;\n- b", Pos{Line: 2, Column: 1}, "end of the previous line"},
	{"y\n~ f(1)", Pos{Line: 2, Column: 1}, "end of the previous line"},
	{"alist(mu <- a,\n + b)", Pos{Line: 2, Column: 2}, "remove the separator"},
	{"mu = a +\nb ~ f(1)", Pos{Line: 2, Column: 3}, "line before ends in an operator"},
	{"mu = a +", Pos{Line: 1, Column: 8}, "missing after"},
	{"mu = a * / b", Pos{Line: 1, Column: 10}, "expected a number"},
	{"mu = b x", Pos{Line: 1, Column: 8}, "write *"},
	{"mu = 2x", Pos{Line: 1, Column: 7}, "write *"},
	{"mu = 2(x)", Pos{Line: 1, Column: 7}, "write *"},
	{"mu = (a)(b)", Pos{Line: 1, Column: 9}, "write *"},
	{"mu = b `x_i`", Pos{Line: 1, Column: 8}, "write *"},
	{"y ~ f(mu\n s_i)", Pos{Line: 2, Column: 2}, "comma"},
	{"mu = a / b x_i", Pos{Line: 1, Column: 12}, "denominator"},
	{"mu = a / -b^2 x_i", Pos{Line: 1, Column: 15}, "denominator"},
	{"mu = x²^3", Pos{Line: 1, Column: 8}, "ambiguous"},
	{"z = a < x < b", Pos{Line: 1, Column: 11}, "do not chain"},
	{"z = ifelse(x<-1, 0, 1)", Pos{Line: 1, Column: 13}, "x < -1"},
	{"z = x<-1", Pos{Line: 1, Column: 6}, "x < -1"},
	{"z = b * (x = 1)", Pos{Line: 1, Column: 12}, "=="},
	{"y ~ f(mu, s\nmu = a\na ~ f(1)", Pos{Line: 1, Column: 6}, "not closed"},
	{"y ~ f(mu,\n s", Pos{Line: 1, Column: 6}, "not closed"},
	{"alist(\n y ~ f(mu, s,\n mu <- a,\n a ~ f(1)\n)", Pos{Line: 2, Column: 7}, "not closed"},
	{"y ~ f(a[g), 1)", Pos{Line: 1, Column: 8}, `closed by ")"`},
	{"y ~ f(1))", Pos{Line: 1, Column: 9}, "closes no bracket"},
	{"m <- alist(y ~ f(1)", Pos{Line: 1, Column: 11}, "never closed"},
	{"alist(y ~ f(1)), a ~ b)", Pos{Line: 1, Column: 15}, "closes the alist"},
	{"y ~ f(1,)", Pos{Line: 1, Column: 9}, "expected a number"},
	{"y ~ f(1), a ~ b", Pos{Line: 1, Column: 9}, "not commas"},
	{"z = (1,5)", Pos{Line: 1, Column: 7}, "c(a, b)"},
	{"z = a[g][h]", Pos{Line: 1, Column: 9}, "a[g, h]"},
	{"z = f(g == \"north)\na ~ b", Pos{Line: 1, Column: 12}, "not closed"},
	{"z = ``", Pos{Line: 1, Column: 5}, "no name"},
	{"z = 1e999", Pos{Line: 1, Column: 5}, "too large"},
	{"z = 1.2.3", Pos{Line: 1, Column: 5}, "not a number"},
	{"z = a && b", Pos{Line: 1, Column: 7}, "multiply comparisons"},
	{"z = (1 | g)", Pos{Line: 1, Column: 8}, "a[group]"},
	{"z = !a", Pos{Line: 1, Column: 5}, "!="},
	{"z = X %*% b", Pos{Line: 1, Column: 7}, "matrix"},
	{"z = a @ b", Pos{Line: 1, Column: 7}, "backticks"},
	{"alist(matrix[2]:v ~ f(0, 1), a ~ b)", Pos{Line: 1, Column: 16}, "prefix"},
	{"for (i in 1:N) y[i] ~ f(1)", Pos{Line: 1, Column: 1}, "no loops"},
	{"model {\n y ~ f(1)", Pos{Line: 1, Column: 7}, "braces"},
	{"y ~ f(1) // prior", Pos{Line: 1, Column: 10}, "#"},
	{"y ~ f(1) T[0, ]", Pos{Line: 1, Column: 10}, "Truncated"},
}

func TestASlipIsOneFaultWithItsPlace(t *testing.T) {
	for _, c := range slips {
		err := mustRefuse(t, c.text)
		f := err.Faults[0]
		prefix := fmt.Sprintf("line %d, column %d: ", c.at.Line, c.at.Column)
		if len(err.Faults) != 1 || err.Kind != fault.Invalid || f.Pointer != "/model" || (Pos{Line: f.Line, Column: f.Column}) != c.at ||
			!strings.HasPrefix(f.Detail, prefix) || !strings.Contains(f.Detail, c.mentions) {
			t.Errorf("%q: got %v, want one fault at %v that mentions %q", c.text, err, c.at, c.mentions)
		}
	}
}

func TestEachBadStatementIsReported(t *testing.T) {
	for text, want := range map[string][]int{
		"a = b x y\nok = 1\nc ~ f(1\nd = 2 2; e = &\nf ~ g(1 2,\n sd = 3)": {1, 3, 4, 4, 5},
		"alist(\na ~ f(1 2, 3), b <- 2x,\nok ~ f(1),\nc\n)":                {2, 2, 4},
		strings.Repeat("a b\n", 30):                                        {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
	} {
		var got []int
		for _, f := range mustRefuse(t, text).Faults {
			got = append(got, f.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has faults on lines %v, want %v", text, got, want)
		}
	}
}

func TestMessagesClipLongText(t *testing.T) {
	long := strings.Repeat("9", 5000)
	for _, text := range []string{"y = a b" + long, "y = " + long, "y = a '" + long + "'", "y = 1.2." + long} {
		if message := mustRefuse(t, text).Error(); len(message) > 300 {
			t.Errorf("%s has a message of %d bytes", fault.Quote(text), len(message))
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(before, after string, count int) string {
		return "y = " + strings.Repeat(before, count) + "x" + strings.Repeat(after, count)
	}
	for _, c := range []struct {
		before, after string
		most          int
	}{
		{"(", ")", MaxDepth},
		{"-", "", MaxDepth - 1},
		{"x+", "", MaxDepth - 1},
		{"x^", "", MaxDepth - 1},
		{"x-(", ")", MaxDepth - 1},
		{"f(", ")", MaxDepth - 1},
		{"a[", "]", MaxDepth - 1},
		{"(", "+x+x)", (MaxDepth - 1) / 2},
	} {
		checkRoundTrip(t, mustParse(t, nest(c.before, c.after, c.most)))
		for _, count := range []int{c.most + 1, 10 * MaxDepth} {
			if err := mustRefuse(t, nest(c.before, c.after, count)); err.Kind != fault.TooLarge {
				t.Errorf("%d of %q: got %v, want too large", count, c.before, err)
			}
		}
	}
	longest := "y = " + strings.Repeat("μ", MaxLength-4)
	mustParse(t, longest)
	if err := mustRefuse(t, longest+"μ"); err.Kind != fault.TooLarge {
		t.Errorf("one character past the limit: got %v, want too large", err)
	}
}
