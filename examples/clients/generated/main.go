// Command generated makes typed calls through a client that oapi-codegen writes from the spec:
//
//	go generate && go run . http://localhost:8080
package main

import (
	"context"
	"fmt"
	"log"
	"os"
)

//go:generate go tool oapi-codegen -generate types,client -package main -o client.gen.go ../../../api/openapi.yaml

type observations struct {
	Y []float64 `json:"y"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the server's address")
	}
	ctx, client := context.Background(), must(NewClientWithResponses(os.Args[1]))

	exact := must(client.PosteriorPoissonWithResponse(ctx, nil, PoissonRequest{Prior: &Gamma{Shape: 3, Rate: 5}, Data: CountData{Counts: 3}}))
	if exact.JSON200 == nil {
		log.Fatalf("%s", exact.Body)
	}
	fmt.Printf("the rate is Gamma(%v, %v)\n", exact.JSON200.Posterior.Shape, exact.JSON200.Posterior.Rate)

	for _, model := range []string{"y ~ Normal(mu, 1); mu ~ Normal(0, 1)", "y ~ Normol(0, 1)"} {
		var data Table = observations{[]float64{1, 2, 3}}
		reply := must(client.FitModelWithResponse(ctx, nil, FitRequest{Model: model, Data: &data}))
		switch fit, problem := reply.JSON200, reply.ApplicationproblemJSONDefault; {
		case fit != nil && fit.Diagnostics.Converged:
			fmt.Printf("mu is %.1f with sd %.1f\n", *fit.Summary["mu"].Mean, *fit.Summary["mu"].Sd)
		case problem != nil && problem.Errors[0].Column != nil:
			fmt.Printf("%d at column %d\n", problem.Status, *problem.Errors[0].Column)
		default:
			log.Fatalf("%s", reply.Body)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
