package fault

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"weight", "height", "a", "mu", "rate", "exposures"}
	for name, want := range map[string]string{
		"wieght": "weight", "HEIGHT": "height", "exposure": "exposures", "A": "a", "nu": "mu",
		"b": "", "scale": "", "": "",
	} {
		if got, found := Nearest(name, candidates); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, found, want)
		}
	}
}
