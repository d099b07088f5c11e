package pgcall

// #include "protocol.h"
import "C"

// Mode says how a statement runs.
type Mode byte

// Modes combine with |.
const (
	// Read streams rows from the call's snapshot.
	Read Mode = 0
	// Write allows changes and row locks, sees the latest data, and renews the call's snapshot.
	Write Mode = C.ModeWrite
	// AsCaller uses the caller's search path and keeps no plan: it is for SQL that the user wrote.
	AsCaller Mode = C.ModeAsCaller
	// Attempt waits for no lock. If the statement fails it is undone, and its *fault.Error is returned.
	Attempt Mode = C.ModeAttempt
	// AsText gives every column as text.
	AsText Mode = C.ModeAsText
	// ByIndex takes the order from an index, so that wide rows stream and are never sorted.
	// Each batch is fetched while the handler reads the one before.
	ByIndex Mode = C.ModeByIndex
	// Renew is Write, and renews the snapshot even of a stable function.
	Renew Mode = C.ModeWrite | C.ModeRenew

	asOwner Mode = C.ModeAsOwner
)

const (
	requestStatement = C.RequestStatement
	requestFetch     = C.RequestFetch
	requestClose     = C.RequestClose
	requestNotice    = C.RequestNotice
	requestRows      = C.RequestRows
	requestDone      = C.RequestDone
	requestFail      = C.RequestFail

	replyDone   = C.ReplyDone
	replyMore   = C.ReplyMore
	replyFailed = C.ReplyFailed

	rowStored = 1<<32 + C.RowStored

	planSlots = C.PlanSlots
)
