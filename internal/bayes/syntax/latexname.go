package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// greek names the letters for which LaTeX has a command. The rest look like Latin ones.
var greek = map[string]string{
	"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ϵ": "epsilon",
	"ζ": "zeta", "η": "eta", "θ": "theta", "ϑ": "vartheta", "ι": "iota", "κ": "kappa",
	"λ": "lambda", "μ": "mu", "\u00b5": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho",
	"σ": "sigma", "ς": "varsigma", "τ": "tau", "υ": "upsilon", "φ": "varphi", "ϕ": "phi",
	"χ": "chi", "ψ": "psi", "ω": "omega",
	"Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi",
	"Σ": "Sigma", "Υ": "Upsilon", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega",
}

// mathName splits a name into a symbol and subscripts. Only a letter takes the parts
// after it as subscripts: sigma_actor and b2 do, while log_price stays one word.
func mathName(name *Name) (symbol string, subscripts []string) {
	if name.Quoted {
		return `\text{` + escape(name.Text) + "}", nil
	}
	parts := strings.Split(strings.Map(plainDigit, name.Text), "_")
	stem := strings.TrimRightFunc(parts[0], isDigit)
	if symbol, ok := letter(stem); ok && !slices.Contains(parts, "") {
		if digits := parts[0][len(stem):]; digits != "" {
			subscripts = append(subscripts, digits)
		}
		for _, part := range parts[1:] {
			subscripts = append(subscripts, subscript(part))
		}
		return symbol, subscripts
	}
	if word, ok := strings.CutSuffix(name.Text, "_i"); ok && word != "" {
		return upright(word), []string{"i"}
	}
	return upright(name.Text), nil
}

// plainDigit turns a subscript digit into an ordinary one.
func plainDigit(r rune) rune {
	if isSubscriptDigit(r) {
		return r - '₀' + '0'
	}
	return r
}

// letter typesets a Latin letter, or a Greek one as written or spelt out.
func letter(word string) (symbol string, ok bool) {
	if len(word) == 1 && unicode.IsLetter(rune(word[0])) {
		return word, true
	}
	for character, command := range greek {
		if word == character || word == command {
			return `\` + command, true
		}
	}
	return "", false
}

func subscript(part string) string {
	if symbol, ok := letter(part); ok {
		return symbol
	}
	if strings.TrimFunc(part, isDigit) == "" {
		return part
	}
	return upright(part)
}

// upright typesets a word. Math fonts have no letters beyond ASCII.
func upright(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return `\mathrm{` + escape(word) + "}"
	}
	return `\text{` + escape(word) + "}"
}

// escapes covers what LaTeX acts on, what its default font shows as something else,
// and what it would join into a ligature.
var escapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`,
	"{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "_", `\_`, "%", `\%`,
	"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, `"`, `\char34{}`,
	"`", "{`}", "'", "{'}", "-", "{-}",
)

func escape(text string) string {
	return escapes.Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
