// Command clients fits a mean: go run . http://localhost:8080
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
)

const request = `{"model": "y ~ Normal(mu, 1); mu ~ Normal(0, 1)", "data": {"y": [1, 2, 3]}}`

type reply struct {
	Summary     map[string]struct{ Mean, SD *float64 } // nil where a moment does not exist
	Diagnostics struct{ Converged bool }
	Detail      string // of a refusal
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the server's address")
	}
	response, err := http.Post(os.Args[1]+"/v1/models/fit", "application/json", strings.NewReader(request))
	if err != nil {
		log.Fatal(err)
	}
	var fit reply
	err = json.NewDecoder(response.Body).Decode(&fit)
	_ = response.Body.Close()
	switch {
	case err != nil:
		log.Fatal(err)
	case response.StatusCode != http.StatusOK:
		log.Fatal(fit.Detail)
	case !fit.Diagnostics.Converged:
		log.Fatal("not converged")
	}
	fmt.Printf("mu is %.1f with sd %.1f\n", *fit.Summary["mu"].Mean, *fit.Summary["mu"].SD)
}
