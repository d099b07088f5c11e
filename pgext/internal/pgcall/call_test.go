package pgcall

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/fault"
)

// module plays the C module's side of one call to a function that takes a NULL and returns text.
type module struct {
	*Running
	woken chan struct{}
}

func start(t *testing.T, handler Handler) module {
	message := appendString(appendUint32(appendUint32(appendString(nil, "f"), 1), pgtype.TextOID), "name")
	message = appendUint32(appendUint32(appendUint32(message, null), 1), pgtype.TextOID)
	woken := make(chan struct{}, 1)
	running := Start(Handlers{"f/1": handler}, message, Settings{Memory: 1 << 30}, func() { woken <- struct{}{} })
	t.Cleanup(running.End)
	return module{running, woken}
}

func (m module) expect(t *testing.T, kind byte) reader {
	t.Helper()
	<-m.woken
	m.Pending()
	request := m.Take()
	if request[0] != kind {
		t.Fatalf("got the request %q, want a %c", request, kind)
	}
	return request[1:]
}

// replyRows answers a statement or a fetch with a column of text.
func (m module) replyRows(status byte, values ...string) {
	reply := appendString(appendUint32(appendUint32(nil, 1), pgtype.TextOID), "column")
	for _, value := range values {
		reply = appendString(reply, value)
	}
	m.Reply(append(binary.BigEndian.AppendUint64(reply, 0), status))
}

func texts(rows reader) (values []string) {
	for len(rows) > 0 {
		values = append(values, rows.string())
	}
	return values
}

func TestRowsStreamInOrderWhileOtherStatementsRun(t *testing.T) {
	m := start(t, func(c *Call) error {
		for row := range c.Run(ByIndex, "outer") {
			if err := c.ReturnRow(row); err != nil {
				return err
			}
			if string(row.Values[0]) != "a" {
				continue
			}
			if err := c.ReturnRow(c.QueryRow("inner")); err != nil {
				return err
			}
		}
		return nil
	})
	m.expect(t, requestStatement)
	m.replyRows(replyMore, "a", "b")
	m.expect(t, requestFetch) // before the handler has read the first batch
	m.replyRows(replyDone, "c")
	m.expect(t, requestStatement)
	m.replyRows(replyDone, "between")
	if got := texts(m.expect(t, requestDone)); !slices.Equal(got, []string{"a", "between", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestLeavingALoopClosesItsCursor(t *testing.T) {
	m := start(t, func(c *Call) error { return c.ReturnRow(c.QueryRow("many")) })
	m.expect(t, requestStatement)
	m.replyRows(replyMore, "first", "second")
	m.expect(t, requestClose)
	m.Reply(nil)
	if got := texts(m.expect(t, requestDone)); !slices.Equal(got, []string{"first"}) {
		t.Errorf("got %q", got)
	}
}

func TestALongResultIsSentInBatchesAndRecordedWhole(t *testing.T) {
	value := strings.Repeat("x", resultBatchBytes/2)
	var recorded []byte
	m := start(t, func(c *Call) (err error) {
		recorded, _, err = c.Record(4*resultBatchBytes, func() error {
			return errors.Join(c.Return(value), c.Return(value), c.Return("last"))
		})
		return err
	})
	got := texts(m.expect(t, requestRows))
	m.Reply(nil)
	got = append(got, texts(m.expect(t, requestDone))...)
	if want := []string{value, value, "last"}; !slices.Equal(got, want) || !slices.Equal(texts(recorded), want) {
		t.Errorf("%d rows were returned and %d recorded, want 3", len(got), len(texts(recorded)))
	}
}

func TestFailuresReachTheModuleAsErrors(t *testing.T) {
	for want, handler := range map[fault.Code]Handler{
		fault.Internal: func(*Call) error { panic("slip") },
		fault.BadValue: func(c *Call) error { return c.Args(new(string)) },
	} {
		report := start(t, handler).expect(t, requestFail)
		if got := report.fault(); got.Code != want {
			t.Errorf("got %s: %v, want %s", got.Code, got, want)
		}
	}
}

func TestEndingACallStopsAHandlerThatWaits(t *testing.T) {
	var err error
	t.Run("call", func(t *testing.T) {
		start(t, func(c *Call) error {
			_, err = c.Exec("never answered")
			return err
		}).expect(t, requestStatement)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the statement gave %v", err)
	}
}
