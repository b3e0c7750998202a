package handlers

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/bayes/summary"
	"bayesd/internal/contract"
	"bayesd/internal/fault"
)

// reporting is the part of a request that says how to present the answer.
type reporting struct {
	Summary summary.Options `json:"summary"`
	Seed    *uint64         `json:"seed"`
}

// reports is a request that has a reporting in it.
type reports interface{ presentation() *reporting }

func (r *reporting) presentation() *reporting { return r }

func (r reporting) seed() uint64 { return valueOr(r.Seed, 1) }

// deriveSeed gives a request for draws that has no seed one of its own, made from what it asks, however that was spelt. The draws
// of different requests are then independent, and so are those of a batch's items that repeat an earlier one.
func (r *reporting) deriveSeed(path string, request document, repeat int) {
	if r.Seed != nil || r.Summary.Draws == 0 {
		return
	}
	hash := xxhash.New()
	fmt.Fprintln(hash, path, repeat)
	_, _ = hash.Write(contract.Append(nil, request)) // a hash does not fail
	r.Seed = new(hash.Sum64())
}

// checkThresholds refuses thresholds for a quantity that the reply does not have, which would otherwise be dropped in silence.
func (r *reporting) checkThresholds(reply document) error {
	if len(r.Summary.Thresholds.ByName) == 0 {
		return nil
	}
	found := map[string]bool{}
	collectQuantities(reflect.ValueOf(reply), found)
	quantities := slices.Sorted(maps.Keys(found))
	for _, named := range r.Summary.Thresholds.ByName {
		if slices.ContainsFunc(quantities, named.Covers) {
			continue
		}
		return fault.At(string(jsontext.Pointer("/summary/thresholds").AppendToken(fault.Clip(named.Name))),
			"the answer has no quantity %s; it has %s", fault.Quote(named.Name), fault.Some(quantities, fault.Quote))
	}
	return nil
}

// collectQuantities finds the names in every table of summaries within a reply.
func collectQuantities(v reflect.Value, found map[string]bool) {
	if table, isTable := reflect.TypeAssert[summary.Table](v); isTable {
		for _, entry := range table {
			found[entry.Name] = true
		}
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		collectQuantities(v.Elem(), found)
	case kind == reflect.Struct:
		for _, field := range contract.Fields(v.Type()) {
			if value, err := v.FieldByIndexErr(field.Index); err == nil {
				collectQuantities(value, found)
			}
		}
	case kind == reflect.Slice && slices.Contains([]reflect.Kind{reflect.Struct, reflect.Slice}, v.Type().Elem().Kind()):
		for i := range v.Len() {
			collectQuantities(v.Index(i), found)
		}
	}
}
