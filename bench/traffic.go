package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var client = &http.Client{Timeout: 90 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// call is a request, a GET if it has no body, and the reply that it should get.
type call struct {
	path, body string
	want       []byte
}

func (c call) send(s *server) (status int, header http.Header, body []byte, err error) {
	var response *http.Response
	if c.body == "" {
		response, err = client.Get(s.url + c.path)
	} else {
		response, err = client.Post(s.url+c.path, "application/json", strings.NewReader(c.body))
	}
	if err != nil {
		return 0, nil, nil, err
	}
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, response.Header, body, errors.Join(err, response.Body.Close())
}

// verify accepts the expected reply, or a refusal that says when to try again.
func (c call) verify(s *server) (int, error) {
	status, header, body, err := c.send(s)
	busy := (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable) && header.Get("Retry-After") != ""
	if err == nil && !busy && (status != http.StatusOK || !bytes.Equal(body, c.want)) {
		err = fmt.Errorf("%s: status %d and an unexpected reply: %.200s", c.path, status, body)
	}
	return status, err
}

// gauges reads metrics that have no labels.
func (s *server) gauges(names ...string) ([]float64, error) {
	_, _, text, err := call{path: "/metrics"}.send(s)
	values := make([]float64, len(names))
	for i, name := range names {
		line := regexp.MustCompile(`(?m)^` + name + ` .*`).Find(text)
		value, parseErr := strconv.ParseFloat(strings.TrimPrefix(string(line), name+" "), 64)
		values[i], err = value, errors.Join(err, parseErr)
	}
	return values, err
}

func listOf(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// heavyCalls are fits both short and long, pooling, a batch, a large body and a large reply.
func heavyCalls() ([]call, error) {
	calls := []call{
		{path: "/v1/pool/poisson", body: `{"units":` + listOf(200, func(i int) string {
			return fmt.Sprintf(`{"name":"u%d","data":{"counts":%d,"exposures":%d}}`, i, i*7%23, 1+i%5)
		}) + "}"},
		{path: "/v1/batch", body: `{"requests":` + listOf(1000, func(i int) string {
			return fmt.Sprintf(`{"path":"/v1/posterior/poisson","body":{"data":{"counts":%d}}}`, i+1)
		}) + "}"},
		{path: "/v1/posterior/poisson", body: `{"data":{"counts":` + listOf(500_000, func(i int) string { return strconv.Itoa(i % 7) }) + "}}"},
		{path: "/v1/posterior/poisson", body: `{"data":{"counts":3},"summary":{"draws":200000}}`},
	}
	for _, fit := range []struct{ name, options string }{
		{"linear", `"include":["draws"]`}, {"eight-schools", `"include":["loo"]`}, {"normal-groups", `"seed":2`}, {"logistic", `"draws":10000`},
	} {
		model, readErr := os.ReadFile("bench/models/" + fit.name + ".txt")
		data, err := datasets[fit.name](newSource()).json()
		if err := errors.Join(readErr, err); err != nil {
			return nil, err
		}
		calls = append(calls, call{path: "/v1/models/fit", body: fmt.Sprintf(`{"model":%q,"data":%s,%s}`, model, data, fit.options)})
	}
	return calls, nil
}

// expectedCalls is the traffic, with the replies of an idle server.
func expectedCalls(binary string) (heavy, light []call, err error) {
	if heavy, err = heavyCalls(); err != nil {
		return nil, nil, err
	}
	light = []call{
		{path: "/healthz"}, {path: "/readyz"},
		{path: "/v1/posterior/poisson", body: `{"prior":{"shape":3,"rate":5},"data":{"counts":3,"exposures":2}}`},
		{path: "/v1/posterior/binomial", body: `{"data":{"successes":12,"trials":40}}`},
		{path: "/v1/elicit/beta", body: `{"lower":0.1,"upper":0.3}`},
	}
	replica, err := startServer(binary)
	if err != nil {
		return nil, nil, err
	}
	defer replica.stop()
	for _, calls := range [][]call{heavy, light} {
		for i, c := range calls {
			status, _, body, err := c.send(replica)
			if calls[i].want = body; err != nil || status != http.StatusOK {
				return nil, nil, errors.Join(err, fmt.Errorf("%s: status %d: %.200s", c.path, status, body))
			}
		}
	}
	return heavy, light, nil
}
