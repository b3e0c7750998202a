package syntax

import (
	"strings"
	"testing"
)

func TestLaTeXAlignsStatements(t *testing.T) {
	const want = `\begin{aligned}
y_{i} &\sim \mathrm{Gamma}\mathopen{}\left(\mu_{i}, \mathrm{rate} = 2\right) \\
\mu_{i} &= \alpha + \beta \cdot x_{i}
\end{aligned}`
	if got := mustParse(t, "y_i ~ Gamma(μ_i, rate=2); mu[i] = α + beta x_i").LaTeX(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLaTeXExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"sigma_actor[g]":      `\sigma_{\mathrm{actor}, g}`,
		"β₀ + b2_mu":          `\beta_{0} + b_{2, \mu}`,
		"log_price_i + a_":    `\mathrm{log\_price}_{i} + \mathrm{a\_}`,
		"größe":               `\text{größe}`,
		"(a + b) / sqrt(c)":   `\frac{a + b}{\sqrt{c}}`,
		"(a / b)^(c + 1)":     `\left(\frac{a}{b}\right)^{c + 1}`,
		"(a^b)^c":             `\left(a^{b}\right)^{c}`,
		"1e-7^2":              `\left(1 \times 10^{-7}\right)^{2}`,
		"a - -b * c":          `a - \left(-b \cdot c\right)`,
		"abs(x) >= -1":        `\left(\left|x\right| \geq -1\right)`,
		"`mu`":                `\text{mu}`,
		"`}\\input{x}$&#_%~`": `\text{\}\textbackslash{}input\{x\}\$\&\#\_\%\textasciitilde{}}`,
		"a['^^5c']":           "a_{\\text{``\\textasciicircum{}\\textasciicircum{}5c''}}",
	} {
		if got := strings.Split(mustParse(t, "y = "+text).LaTeX(), "\n")[1]; got != "y &= "+want {
			t.Errorf("%s is typeset as %s, want %s", text, got, want)
		}
	}
}

// checkBraces fails if anything in latex could end a group early or start a comment.
func checkBraces(t *testing.T, latex string) {
	t.Helper()
	depth := 0
	for i := 0; i < len(latex) && depth >= 0; i++ {
		switch latex[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		case '%', '$', '#':
			t.Fatalf("unescaped %c in %s", latex[i], latex)
		}
	}
	if depth != 0 {
		t.Fatalf("unbalanced braces in %s", latex)
	}
}
