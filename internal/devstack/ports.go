package devstack

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
)

// A port lies unused while its server boots or is stopped. This range is below
// the ones from which kernels hand out ports, so nothing takes it by accident.
const firstPort, lastPort = 20000, 29999

// portClaims keep other stacks off a stack's TCP ports, even unused ones, by
// holding the UDP ports of the same numbers.
type portClaims []*net.UDPConn

// claim returns the first of count ports in a row.
func (c *portClaims) claim(ctx context.Context, count int) (int, error) {
	var refusal error
	for _, offset := range rand.Perm(lastPort - firstPort + 2 - count) {
		var row portClaims
		for len(row) < count {
			claim, err := claimPort(ctx, firstPort+offset+len(row))
			if err != nil {
				refusal = errors.Join(err, row.release())
				break
			}
			row = append(row, claim)
		}
		if len(row) == count {
			*c = append(*c, row...)
			return firstPort + offset, nil
		}
	}
	return 0, fmt.Errorf("find free ports between %d and %d: %w", firstPort, lastPort, refusal)
}

func claimPort(ctx context.Context, port int) (*net.UDPConn, error) {
	claim, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.ParseIP(loopback), Port: port})
	if err != nil {
		return nil, err
	}
	probe, err := new(net.ListenConfig).Listen(ctx, "tcp", address(port))
	if err == nil {
		err = probe.Close()
	}
	if err != nil {
		return nil, errors.Join(err, claim.Close())
	}
	return claim, nil
}

func (c *portClaims) release() (err error) {
	for _, claim := range *c {
		err = errors.Join(err, claim.Close())
	}
	return err
}
