package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
)

// server is a bayesd process on a free loopback port.
type server struct {
	process *exec.Cmd
	url     string
}

func startServer(binary string, flags ...string) (*server, error) {
	process := exec.Command(binary, append([]string{"--addr", "127.0.0.1:0", "--timeout", "20m"}, flags...)...)
	logs, err := process.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(logs)
	lines.Scan()
	var listening struct {
		Addr string `json:"addr"`
	}
	err = json.Unmarshal(lines.Bytes(), &listening)
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	return &server{process, "http://" + listening.Addr}, err
}

func (s *server) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

// peakMegabytes is the most memory that the server has had resident, or 0 anywhere but on Linux.
func (s *server) peakMegabytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes * 1024 / 1e6
}

type fitReply struct {
	Diagnostics struct {
		Converged bool    `json:"converged"`
		Gradients float64 `json:"gradient_evaluations"`
	} `json:"diagnostics"`
	Draws   map[string][][]float64 `json:"draws"`
	Detail  string                 `json:"detail"`
	seconds float64
}

// uncompressed takes the draws as plain text, as CmdStan writes them. Go's own client would ask for gzip.
var uncompressed = http.Client{Transport: &http.Transport{DisableCompression: true}}

// fit uploads a form, and times it from the first byte sent to the last received.
func (s *server) fit(fields ...[2]string) (reply fitReply, err error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, field := range fields {
		err = errors.Join(err, form.WriteField(field[0], field[1]))
	}
	if err := errors.Join(err, form.Close()); err != nil {
		return reply, err
	}
	start := time.Now()
	response, err := uncompressed.Post(s.url+"/v1/models/fit", form.FormDataContentType(), &body)
	if err != nil {
		return reply, err
	}
	text, err := io.ReadAll(response.Body)
	seconds := time.Since(start).Seconds()
	err = errors.Join(err, response.Body.Close(), json.Unmarshal(text, &reply))
	reply.seconds = seconds
	return reply, err
}

// converged is fit, for one that must succeed.
func (s *server) converged(fields ...[2]string) (fitReply, error) {
	reply, err := s.fit(fields...)
	if err == nil && !reply.Diagnostics.Converged {
		err = fmt.Errorf("the fit was refused or did not converge: %s", reply.Detail)
	}
	return reply, err
}
