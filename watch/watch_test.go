package watch

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/fault"
)

func TestOnlyErrorsThatGoAwayAreRetried(t *testing.T) {
	for err, want := range map[error]bool{
		&pgconn.PgError{Code: "57P01"}:              true, // the server shuts down
		&pgconn.PgError{Code: "40P01"}:              true, // a deadlock
		fmt.Errorf("read: %w", io.ErrUnexpectedEOF): true,
		&pgconn.PgError{Code: "42P01"}:              false, // the table is gone
		fault.New(fault.InUse, "labelled"):          false,
		undelivered{io.EOF}:                         false,
		errors.New("unknown"):                       false,
	} {
		if passing(err) != want {
			t.Errorf("%v is retried: %v", err, !want)
		}
	}
}
