// Package examples holds models and their data.
package examples

import "embed"

// Gallery is the examples that the workbench offers.
//
//go:embed linear logistic eight-schools mixture forecast
var Gallery embed.FS
