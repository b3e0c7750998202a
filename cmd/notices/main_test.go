package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	swagger "github.com/swaggest/swgui/v5/static"
)

func TestNoticesCoverModulesFontsAndSwaggerUI(t *testing.T) {
	text, err := notices(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"\nGo: LICENSE", "github.com/go-chi/chi/v5 v", "THIRD_PARTY_LICENSES/Cephes", "SIL OPEN FONT LICENSE", "SmartBear"} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("no %q", want)
		}
	}
}

func TestTheNoticesOfSwaggerUIAreThoseOfItsVersion(t *testing.T) {
	packed, err := swagger.FS.Open("swagger-ui-bundle.js.gz")
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	script, err := io.ReadAll(unpacked)
	releases, _ := bundled.ReadDir(".")
	if version := strings.TrimPrefix(releases[0].Name(), "swagger-ui-"); err != nil || !bytes.Contains(script, []byte(`"`+version+`"`)) {
		t.Errorf("the bundle is not of version %s (%v); take the notices of its own from swagger-ui-dist", version, err)
	}
}
