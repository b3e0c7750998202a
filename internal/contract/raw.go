package contract

import "slices"

// Raw is JSON text that is passed on as it is: the body of a request, or of a reply, inside a batch.
type Raw []byte

// HoldsRaw is embedded by a request that has Raw in it. A key that is repeated inside the Raw is then left for
// whoever decodes that.
type HoldsRaw struct{}

func (HoldsRaw) holdsRaw() {}

func (raw *Raw) read(r *reader) (outline, error) {
	text, err := r.decoder.ReadValue()
	if err == nil {
		err = r.meter.Add(len(text))
	}
	if err == nil {
		*raw = Raw(slices.Clone(text))
	}
	return map[string]outline{}, err
}
