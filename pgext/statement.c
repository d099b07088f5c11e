/* Runs the SQL that a handler asks for. */
#include "equivocal.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "executor/spi.h"
#include "libpq/pqformat.h"
#include "tcop/pquery.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#define BATCH_BYTES (512 * 1024)

typedef struct
{
	Portal		portal;			/* NULL once closed */
	int			flags;
} Cursor;

typedef struct
{
	int			flags;
	uint32		slot;			/* where its plan is kept; 0 is nowhere */
	char	   *sql;
	Oid		   *types;
	ParamListInfo parameters;
	Oid			owner;			/* these two only if ModeAsOwner */
	char	   *owners_path;
} Statement;

/* Returns the level to give to AtEOXact_GUC to undo the change. An abort undoes it too. */
static int
set_for_now(const char *name, const char *value)
{
	int			level = NewGUCNestLevel();

	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
	return level;
}

static void
push_snapshot(Session *session)
{
	if (session->is_volatile && !IsInParallelMode())
	{
		CommandCounterIncrement();
		PushCopiedSnapshot(GetTransactionSnapshot());
		UpdateActiveSnapshotCommandId();
	}
	else
		PushActiveSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
}

/* Waits for the first statement, so that a function that only computes pays nothing. */
static void
begin_session(Session *session)
{
	MemoryContext before = CurrentMemoryContext;

	session->callers_path = MemoryContextStrdup(session->home, namespace_search_path);
	session->guc_level = set_for_now("search_path", "pg_catalog, pg_temp");
	SPI_connect();
	push_snapshot(session);
	session->connected = true;
	MemoryContextSwitchTo(before);
}

static void
drop_portal(Cursor *cursor)
{
	if (cursor->portal)
		SPI_cursor_close(cursor->portal);
	cursor->portal = NULL;
}

void
end_session(Session *session)
{
	ListCell   *cell;

	if (!session->connected)
		return;
	foreach(cell, session->cursors)
		drop_portal(lfirst(cell));
	PopActiveSnapshot();
	SPI_finish();
	AtEOXact_GUC(true, session->guc_level);
}

static Statement
get_statement(StringInfo request)
{
	Statement	statement;
	int			count;

	statement.flags = pq_getmsgbyte(request);
	statement.slot = pq_getmsgint(request, 4);
	statement.sql = get_string(request);
	count = pq_getmsgint(request, 4);
	statement.types = palloc(sizeof(Oid) * count);
	statement.parameters = makeParamList(count);
	for (int i = 0; i < count; i++)
	{
		ParamExternData *parameter = &statement.parameters->params[i];
		Codec		codec;

		parameter->ptype = statement.types[i] = pq_getmsgint(request, 4);
		parameter->pflags = PARAM_FLAG_CONST;
		start_decoder(&codec, parameter->ptype);
		parameter->value = get_value(request, &codec, &parameter->isnull);
	}
	if (statement.flags & ModeAsOwner)
	{
		statement.owner = pq_getmsgint(request, 4);
		statement.owners_path = get_string(request);
	}
	if (statement.slot >= PlanSlots)
		statement.slot = 0;
	return statement;
}

static SPIPlanPtr
prepare(Statement *statement)
{
	static SPIPlanPtr kept[PlanSlots];
	MemoryContext before = CurrentMemoryContext;
	SPIPlanPtr	plan = kept[statement->slot];

	if (plan)
		return plan;
	plan = SPI_prepare_cursor(statement->sql, statement->parameters->numParams, statement->types, CURSOR_OPT_NO_SCROLL);
	if (!plan)
		elog(ERROR, "could not prepare a statement: %s", SPI_result_code_string(SPI_result));
	if (statement->slot)
	{
		SPI_keepplan(plan);
		kept[statement->slot] = plan;
	}
	MemoryContextSwitchTo(before);
	return plan;
}

/* Runs a statement to its end. The reply closes with the count of rows that it touched. */
static void
execute(Statement *statement, StringInfo reply)
{
	SPIPlanPtr	plan = prepare(statement);
	RowWriter	writer;
	SPIExecuteOptions options = {
		.params = statement->parameters,
		.read_only = !(statement->flags & ModeWrite),
		.dest = &writer.receiver,
	};
	int			status;

	if (statement->flags & ModeAsOwner)
		check_owners_plan(plan);
	start_row_writer(&writer, reply, statement->flags & ModeAsText);
	status = SPI_execute_plan_extended(plan, &options);
	if (status < 0)
		elog(ERROR, "could not run a statement: %s", SPI_result_code_string(status));
	pq_sendint64(reply, SPI_processed);
	pq_sendbyte(reply, ReplyDone);
	if (!statement->slot)
		SPI_freeplan(plan);
}

static void
execute_for_owner(void *statement, StringInfo reply)
{
	execute(statement, reply);
}

/* Like execute, but waits for no lock, and undoes the statement and replies with its error if it fails. */
static void
attempt(Statement *statement, StringInfo reply)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		if (statement->flags & ModeAsOwner)
			run_as_owner(statement->owner, statement->owners_path, execute_for_owner, statement, reply);
		else
		{
			int			level = set_for_now("lock_timeout", "1");

			execute(statement, reply);
			AtEOXact_GUC(true, level);
		}
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		ErrorData  *error;

		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		MemoryContextSwitchTo(context);
		CurrentResourceOwner = owner;
		if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
			ReThrowError(error);
		resetStringInfo(reply);
		put_error(reply, error);
		pq_sendbyte(reply, ReplyFailed);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
}

/* Replies with about BATCH_BYTES of rows, and with the cursor's number if more may follow. */
static void
fetch(Session *session, int number, StringInfo reply)
{
	Cursor	   *cursor = list_nth(session->cursors, number);
	RowWriter	writer;
	long		count = 2;

	start_row_writer(&writer, reply, cursor->flags & ModeAsText);
	while (cursor->portal && reply->len < BATCH_BYTES)
	{
		if (PortalRunFetch(cursor->portal, FETCH_FORWARD, count, &writer.receiver) < count)
			drop_portal(cursor);
		count = Min(2 * count, 1 + Min(BATCH_BYTES / 4, BATCH_BYTES - reply->len) / (writer.widest + 1));
	}
	pq_sendint64(reply, number);
	pq_sendbyte(reply, cursor->portal ? ReplyMore : ReplyDone);
}

static void
open_cursor(Session *session, Statement *statement, StringInfo reply)
{
	SPIPlanPtr	plan = prepare(statement);
	MemoryContext before = CurrentMemoryContext;
	Cursor	   *cursor = MemoryContextAlloc(session->home, sizeof(Cursor));

	cursor->flags = statement->flags;
	cursor->portal = SPI_cursor_open_with_paramlist(NULL, plan, statement->parameters, true);
	if (!statement->slot)
		SPI_freeplan(plan);
	MemoryContextSwitchTo(session->home);
	session->cursors = lappend(session->cursors, cursor);
	MemoryContextSwitchTo(before);
	fetch(session, list_length(session->cursors) - 1, reply);
}

void
run_statement(Session *session, StringInfo request, StringInfo reply)
{
	Statement	statement = get_statement(request);
	int			level = 0;

	if (!session->connected)
		begin_session(session);
	if (statement.flags & ModeAsCaller)
		level = set_for_now("search_path", session->callers_path);
	else if (statement.flags & ModeByIndex)
		level = set_for_now("enable_sort", "off");

	if (statement.flags & (ModeAttempt | ModeAsOwner))
		attempt(&statement, reply);
	else if (statement.flags & ModeWrite)
		execute(&statement, reply);
	else
		open_cursor(session, &statement, reply);

	if (level)
		AtEOXact_GUC(true, level);
	if (statement.flags & ModeRenew)
		session->is_volatile = true;
	if (statement.flags & ModeWrite)
	{
		PopActiveSnapshot();
		push_snapshot(session);
	}
}

void
fetch_cursor(Session *session, StringInfo request, StringInfo reply)
{
	int			number = pq_getmsgint(request, 4);
	Cursor	   *cursor = list_nth(session->cursors, number);
	int			level = cursor->flags & ModeAsCaller ? set_for_now("search_path", session->callers_path) : 0;

	fetch(session, number, reply);
	if (level)
		AtEOXact_GUC(true, level);
}

void
close_cursor(Session *session, StringInfo request)
{
	drop_portal(list_nth(session->cursors, pq_getmsgint(request, 4)));
}
