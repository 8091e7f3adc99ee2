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
	var lastErr error
	lastStart := lastPort - count + 1
	for _, offset := range rand.Perm(lastStart - firstPort + 1) {
		start := firstPort + offset
		claims, err := claimRange(ctx, start, count)
		if err != nil {
			lastErr = err
			continue
		}
		*c = append(*c, claims...)
		return start, nil
	}
	return 0, fmt.Errorf("find free ports between %d and %d: %w", firstPort, lastPort, lastErr)
}

// claimRange claims all of count ports in a row, or none of them.
func claimRange(ctx context.Context, start, count int) (portClaims, error) {
	var claims portClaims
	for port := start; port < start+count; port++ {
		claim, err := claimPort(ctx, port)
		if err != nil {
			return nil, errors.Join(err, claims.release())
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// claimPort takes a UDP port, and checks that the TCP port of the same number is free.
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
