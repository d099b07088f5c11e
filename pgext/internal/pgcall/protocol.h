/*
 * The messages between the C module and package pgcall, which both take their constants from here.
 * Numbers are big-endian. A string or a value is its length, -1 for NULL, and then its bytes.
 */
#ifndef EQUIVOCAL_PROTOCOL_H
#define EQUIVOCAL_PROTOCOL_H

/* The first byte of a request to the C module. */
enum
{
	RequestStatement = 'S',		/* mode, plan slot, SQL, count, then each parameter's type and value */
	RequestFetch = 'F',			/* cursor */
	RequestClose = 'C',			/* cursor */
	RequestNotice = 'N',		/* as RequestFail */
	RequestRows = 'R',			/* values of the result, row by row */
	RequestDone = 'D',			/* the last of them */
	RequestFail = 'E'			/* SQLSTATE, message, detail, hint, source, position */
};

/*
 * The last byte of a reply to a statement or a fetch. Before ReplyDone and
 * ReplyMore come the columns' types and names, the rows, and one number.
 */
enum
{
	ReplyDone = 'D',			/* the number counts the rows written */
	ReplyMore = 'M',			/* the number is the cursor */
	ReplyFailed = 'E'			/* after an error, as in RequestFail */
};

/* The bits of a statement's mode. See pgcall.Mode. */
enum
{
	ModeWrite = 1,
	ModeAsCaller = 2,
	ModeAttempt = 4,
	ModeAsText = 8,
	ModeByIndex = 16,
	ModeAsOwner = 64,
	ModeRenew = 128
};

/*
 * In place of a row's first length, this starts a row that is laid out as PostgreSQL stores it. Its size follows, and
 * the two take the place of its transaction ids. Such a row is not checked: it must never come from a user.
 */
enum
{
	RowStored = -2
};

/* How many statements can keep their plans, counting slot 0, which stands for none. */
enum
{
	PlanSlots = 256
};

#endif
