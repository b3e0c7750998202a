// Package api embeds the OpenAPI document, the source of truth for routes and shapes.
package api

import _ "embed"

// Spec is openapi.yaml.
//
//go:embed openapi.yaml
var Spec []byte
