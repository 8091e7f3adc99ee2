package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"cortex/internal/app"
	"cortex/tests/bench/rig"
)

const pollInterval = 20 * time.Millisecond

// process is a server whose CPU time and memory are its own.
type process struct {
	cmd   *exec.Cmd
	ended chan error
}

// start returns once the program listens at the address. It sees no variables but those given.
func (b *bench) start(
	ctx context.Context,
	address string,
	env []string,
	program string,
	args ...string,
) (*process, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	cmd.Stderr = b.log
	p := &process{cmd: cmd, ended: make(chan error, 1)}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() { p.ended <- p.cmd.Wait() }()

	err := rig.Await(ctx, program+" to listen", pollInterval, func() (bool, error) {
		if len(p.ended) > 0 {
			return false, fmt.Errorf("%s ended before it listened", program)
		}
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return err == nil && conn.Close() == nil, nil
	})
	if err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

// serve runs cortex serve.
func (b *bench) serve(ctx context.Context, program string, settings app.Settings, service string) (*process, error) {
	settings.LogLevel = slog.LevelWarn
	// the gateway is the last to listen
	return b.start(ctx, settings.GatewayListen, settings.Environment(), program, "serve", service)
}

// runProgram runs a program to its end, and shows what it printed only if it fails.
func runProgram(ctx context.Context, env []string, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, printed)
	}
	return nil
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it fails only if the process has ended
	<-p.ended
}

// usage is what a process has spent so far, and what it holds now.
type usage struct {
	cpu        time.Duration
	residentMB float64
}

// usage reads the fields that proc(5) calls utime, stime and rss.
func (p *process) usage() (usage, error) {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	if err != nil {
		return usage{}, err
	}
	_, afterName, _ := strings.Cut(string(stat), ") ")
	field := func(number int) int {
		value, invalid := strconv.Atoi(strings.Fields(afterName)[number-3])
		err = errors.Join(err, invalid)
		return value
	}
	used := usage{cpu: time.Duration(field(14)+field(15)) * tick, residentMB: float64(field(24)*os.Getpagesize()) / 1e6}
	return used, err
}

// peakMB is the most resident memory that a running process has ever had.
func peakMB(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, afterName, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(afterName, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
