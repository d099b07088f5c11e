package pgcall

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/parallel"
)

const (
	leastHeap     = 256 << 20 // the runtime needs some room, however little equivocal.memory allows for data
	heapPerThread = 64 << 20  // for the tracks that it has decoded, and the masks that it keeps
)

// Heap is the memory that the backend's Go may take in all.
func (s Settings) Heap() int64 { return max(s.Memory, leastHeap) }

// ballast is never touched, so it takes no memory. It keeps the collector, whose
// every round wakes several threads, from running each few megabytes while the heap is small.
var ballast []byte

const ballastBytes = 16 << 20

var (
	cores      = runtime.GOMAXPROCS(0)
	configured Settings
)

// Configure fits the Go runtime to the settings, and returns them with Threads resolved.
// Only the backend's own thread calls it.
func Configure(settings Settings) Settings {
	if ballast == nil {
		ballast = make([]byte, ballastBytes)
	}
	if settings.Threads == 0 {
		settings.Threads = cores
	}
	settings.Threads = min(settings.Threads, int(settings.Heap()/heapPerThread))
	if settings.Threads != configured.Threads {
		// One more, so that the backend's thread can always get in to cancel.
		runtime.GOMAXPROCS(settings.Threads + 1)
	}
	if settings.Memory != configured.Memory {
		debug.SetMemoryLimit(settings.Heap())
	}
	hint.SetCLI(settings.CLIHints)
	configured = settings
	return settings
}

// Running is the C module's end of a call. Only the backend's own thread uses it.
type Running struct {
	call    *Call
	cancel  context.CancelFunc
	ended   <-chan error
	pending []byte
}

// rowBuffers has those of calls that have ended. Growing them again would bring each collection sooner.
var rowBuffers sync.Pool

// Start runs the handler that a message names. Whenever it has a request, it calls wake.
func Start(handlers Handlers, message []byte, settings Settings, wake func()) *Running {
	ctx, cancel := context.WithCancel(context.Background())
	call := &Call{
		Settings: Configure(settings),
		ctx:      ctx,
		wake:     wake,
		requests: make(chan []byte, 1),
		replies:  make(chan []byte, 1),
		spare:    make(chan []byte, 1),
	}
	if spare, ok := rowBuffers.Get().(*[2][]byte); ok {
		call.rows, call.sent = spare[0][:0], spare[1]
	}
	call.rows = append(call.rows, requestRows)
	ended := parallel.Go(func() error {
		if err := parallel.Guard(func() error { return call.dispatch(handlers, message) }); err != nil {
			return call.post(AppendError([]byte{requestFail}, err))
		}
		call.rows[0] = requestDone
		return call.post(call.rows)
	})
	return &Running{call: call, cancel: cancel, ended: ended}
}

// maxComputed bounds the arguments of Compute, which cannot be interrupted. Its rows must fit one batch.
const maxComputed = 256 << 10

var (
	errNotSmall  = errors.New("the call needs a goroutine")
	computedRows []byte
)

// Compute is Start for an immutable function. It runs a small call on the backend's own thread, where its one request
// is Pending at once: handing it to another thread and back would take longer than the work. It returns nil for any
// other call, and for one that fails.
func Compute(handlers Handlers, message []byte, settings Settings) *Running {
	if len(message) > maxComputed {
		return nil
	}
	call := &Call{Settings: Configure(settings), ctx: context.Background(), rows: append(computedRows[:0], requestDone)}
	if parallel.Guard(func() error { return call.dispatch(handlers, message) }) != nil {
		return nil
	}
	computedRows = call.rows
	return &Running{call: call, pending: call.rows}
}

// Pending returns the request that waits, if any.
func (r *Running) Pending() []byte {
	select {
	case r.pending = <-r.call.requests:
	default:
	}
	return r.pending
}

// Take removes the request that Pending returned.
func (r *Running) Take() []byte {
	request := r.pending
	r.pending = nil
	return request
}

// Reply answers the request last taken. It keeps a copy.
func (r *Running) Reply(reply []byte) { r.call.replies <- r.call.copyReply(reply) }

// End cancels the handler if it still runs, and waits until it has returned.
func (r *Running) End() {
	if r.cancel == nil {
		return
	}
	r.cancel()
	<-r.ended //nolint:errcheck // it can only be the cancel; any other error was posted
	rowBuffers.Put(&[2][]byte{r.call.rows, r.call.sent})
}

func (c *Call) dispatch(handlers Handlers, message reader) error {
	c.types = pgtype.NewMap()
	name := message.string()
	c.args.types = c.types
	for range message.uint32() {
		c.args.Columns = append(c.args.Columns, Column{Type: message.uint32(), Name: message.string()})
		c.args.Values = append(c.args.Values, message.value())
	}
	for range message.uint32() {
		c.resultTypes = append(c.resultTypes, message.uint32())
	}
	for _, key := range []string{name + "/" + strconv.Itoa(len(c.args.Values)), name} {
		if handler, ok := handlers[key]; ok {
			return handler(c)
		}
	}
	return fault.New(fault.NotReady, "the loaded equivocal library has no function %q", name).
		WithHint("connect again, and if that does not help run: %s", hint.Update())
}

func (c *Call) post(request []byte) error {
	if c.requests == nil {
		return errNotSmall
	}
	if c.ahead != nil {
		if err := c.settle(c.ahead); err != nil {
			return err
		}
	}
	select {
	case c.requests <- request:
		c.wake()
		return nil
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}

// promise is the reply to a request that has been posted.
type promise struct{ reply []byte }

// ask posts a request and waits for its reply. If the request raises an error, the call is cancelled instead.
func (c *Call) ask(request []byte) ([]byte, error) {
	p, err := c.askAhead(request)
	if err != nil {
		return nil, err
	}
	return c.await(p)
}

// askAhead posts a request, so that the backend's thread works on it while the handler goes on.
func (c *Call) askAhead(request []byte) (*promise, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if err := c.post(request); err != nil {
		return nil, err
	}
	c.ahead = &promise{}
	return c.ahead, nil
}

func (c *Call) await(p *promise) ([]byte, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	err := c.settle(p)
	return p.reply, err
}

// settle waits for a promise, unless a later request already has.
func (c *Call) settle(p *promise) error {
	if p != c.ahead {
		return nil
	}
	select {
	case p.reply = <-c.replies:
		c.ahead = nil
		return nil
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}
