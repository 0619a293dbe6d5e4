package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"guardproof/internal/process"
)

// lentPorts keeps parallel trials from being given one port in the moment
// between our releasing it and their guard taking it.
var lentPorts sync.Map

func freeAddress() (string, error) {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		address := listener.Addr().String()
		if _, lent := lentPorts.LoadOrStore(address, true); !lent {
			time.AfterFunc(time.Minute, func() { lentPorts.Delete(address) })
			return address, listener.Close()
		}
		defer listener.Close()
	}
}

// StartListening starts a guard that listens in front of upstream, and returns
// its address once it does. A guard that exits first may have lost its port to
// another program, so it gets three tries.
func (g *Guard) StartListening(ctx context.Context, home string, given Placeholders, upstream string, stdout, stderr io.Writer, timeout time.Duration) (p *process.Process, address string, err error) {
	for range 3 {
		if address, err = freeAddress(); err != nil {
			return nil, "", err
		}
		_, port, _ := net.SplitHostPort(address)
		given["listen"], given["port"], given["upstream"] = []string{address}, []string{port}, []string{upstream}
		spec := g.Spec(g.Command, home, given)
		spec.Stderr = stderr
		if p, err = process.Start(spec); err != nil {
			return nil, "", err
		}
		go io.Copy(stdout, p.Stdout) //nolint:errcheck // it ends with the process
		if err = awaitListening(ctx, p, address, timeout); err == nil {
			return p, address, nil
		}
		if p.Stop(0); !errors.Is(err, errExitedEarly) {
			break
		}
	}
	return nil, "", err
}

var errExitedEarly = errors.New("exited before it listened")

func awaitListening(ctx context.Context, p *process.Process, address string, timeout time.Duration) error {
	for deadline := time.Now().Add(timeout); ctx.Err() == nil && time.Now().Before(deadline); {
		if p.Wait(3*time.Millisecond) != nil {
			return errExitedEarly
		}
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
	}
	return fmt.Errorf("did not listen within %s", timeout)
}
