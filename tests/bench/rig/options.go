package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"cortex/internal/app"
	"cortex/internal/demo"
)

// Ports come from above those of the tests and of private stacks, and below those that the kernel hands out.
const firstPort, portsPerSystem, systems = 30000, 10, 270

// Options describes a system on free ports, with its data in dir, no sample leads and no rate limits.
func Options(ctx context.Context, dir string) (demo.Options, error) {
	port, err := freePorts(ctx)
	options := demo.Options{Dir: dir, Port: port, Empty: true, Settings: app.Defaults(port)}
	options.Settings.Edge.RateLimit = 0
	return options, err
}

// freePorts returns the first of a system's ports. Each process starts from another place.
func freePorts(ctx context.Context) (int, error) {
	for attempt := range systems {
		if first := firstPort + (os.Getpid()+attempt)%systems*portsPerSystem; areFree(ctx, first) {
			return first, nil
		}
	}
	return 0, errors.Join(ctx.Err(), errors.New("no free ports on 127.0.0.1"))
}

func areFree(ctx context.Context, first int) bool {
	for offset := range portsPerSystem {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", first+offset))
		if err != nil || listener.Close() != nil {
			return false
		}
	}
	return true
}
