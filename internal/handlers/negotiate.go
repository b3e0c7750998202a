package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"bayesd/internal/fault"
)

// negotiate picks the media type that the caller likes best. JSON wins a tie, since some clients list text/plain first
// whatever they are asked to fetch.
func negotiate(w http.ResponseWriter, r *http.Request, offers []string) (string, error) {
	accept := strings.Join(r.Header.Values("Accept"), ", ")
	if accept == "" || accept == "*/*" {
		return mediaJSON, nil
	}
	if !slices.Contains(w.Header().Values("Vary"), "Accept") {
		w.Header().Add("Vary", "Accept")
	}
	ranges := goautoneg.ParseAccept(strings.ToLower(accept))
	chosen, best := "", liking{}
	for _, offer := range offers {
		if l := likingOf(offer, ranges); l.quality > 0 && (chosen == "" || l.exceeds(best, chosen == mediaJSON)) {
			chosen, best = offer, l
		}
	}
	if chosen == "" {
		return "", refuse(http.StatusNotAcceptable, "this route answers with "+fault.List(offers, "or")+", not "+fault.Quote(accept))
	}
	return chosen, nil
}

// liking is what the most specific range that matches an offer says of it (RFC 9110, §12.5.1).
type liking struct {
	quality            float64
	specificity, place int
}

func likingOf(offer string, ranges []goautoneg.Accept) (l liking) {
	mainType, _, _ := strings.Cut(offer, "/")
	for place, r := range ranges {
		specificity := 1 + slices.Index([]string{"*/*", mainType + "/*", offer}, r.Type+"/"+r.SubType)
		if specificity > l.specificity {
			l = liking{r.Q, specificity, place}
		}
	}
	return l
}

func (l liking) exceeds(other liking, otherWinsTie bool) bool {
	order := cmp.Or(cmp.Compare(l.quality, other.quality), cmp.Compare(l.specificity, other.specificity))
	return order > 0 || order == 0 && !otherWinsTie && l.place < other.place
}
