/*
 * The one entry for every SQL function that a Go handler implements. The
 * handler runs in a goroutine; this thread waits, serves its requests and
 * stays open to interrupts. No error ever unwinds through a Go frame.
 */
#include "equivocal.h"

#include <sys/eventfd.h>

#include "catalog/pg_proc.h"
#include "funcapi.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/wait_event.h"

typedef struct
{
	FunctionCallInfo info;
	MemoryContext callers;
	MemoryContext scratch;		/* emptied after each request */
	uintptr_t	handler;
	Session		session;
	bool		is_immutable;	/* its handler may have ended by the time that it has started */

	TupleDesc	columns;		/* of the result; none for void */
	bool		is_record;
	Codec	   *codecs;
	Datum		result;
} Call;

static int
wakeup_descriptor(void)
{
	static int	descriptor = -1;

	if (descriptor < 0)
	{
		descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
		if (descriptor < 0)
			ereport(ERROR, errcode_for_file_access(), errmsg("could not create an eventfd: %m"));
		ReserveExternalFD();
	}
	return descriptor;
}

static void
put_function(Call *call, StringInfo out)
{
	HeapTuple	tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(call->info->flinfo->fn_oid));
	Form_pg_proc function;
	Oid		   *types;
	char	  **names;
	char	   *modes;
	int			declared;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for function %u", call->info->flinfo->fn_oid);
	function = (Form_pg_proc) GETSTRUCT(tuple);
	call->session.is_volatile = function->provolatile == PROVOLATILE_VOLATILE;
	call->is_immutable = function->provolatile == PROVOLATILE_IMMUTABLE;
	declared = get_func_arg_info(tuple, &types, &names, &modes);
	put_string(out, NameStr(function->proname));
	ReleaseSysCache(tuple);

	pq_sendint32(out, call->info->nargs);
	for (int i = 0, given = 0; i < declared; i++)
	{
		Codec		codec;

		if (modes && (modes[i] == PROARGMODE_OUT || modes[i] == PROARGMODE_TABLE))
			continue;
		start_encoder(&codec, types[i], false);
		pq_sendint32(out, codec.type);
		put_string(out, names ? names[i] : NULL);
		put_value(out, &codec, call->info->args[given].value, call->info->args[given].isnull);
		given++;
	}
}

static void
put_result_types(Call *call, StringInfo out)
{
	Oid			type;

	if (call->info->flinfo->fn_retset)
	{
		InitMaterializedSRF(call->info, MAT_SRF_USE_EXPECTED_DESC);
		call->columns = ((ReturnSetInfo *) call->info->resultinfo)->setDesc;
	}
	else if (get_call_result_type(call->info, &type, &call->columns) == TYPEFUNC_COMPOSITE)
	{
		call->is_record = call->info->isnull = true;
		BlessTupleDesc(call->columns);
	}
	else
	{
		call->info->isnull = type != VOIDOID;
		call->columns = CreateTemplateTupleDesc(type != VOIDOID);
		if (type != VOIDOID)
			TupleDescInitEntry(call->columns, 1, NULL, type, -1, 0);
	}

	call->codecs = palloc(sizeof(Codec) * call->columns->natts);
	pq_sendint32(out, call->columns->natts);
	for (int i = 0; i < call->columns->natts; i++)
	{
		start_decoder(&call->codecs[i], TupleDescAttr(call->columns, i)->atttypid);
		pq_sendint32(out, call->codecs[i].type);
	}
}

static void
keep_row(Call *call, Datum *values, bool *nulls)
{
	Form_pg_attribute first = TupleDescAttr(call->columns, 0);
	MemoryContext before;

	if (call->info->flinfo->fn_retset)
	{
		tuplestore_putvalues(((ReturnSetInfo *) call->info->resultinfo)->setResult, call->columns, values, nulls);
		return;
	}
	before = MemoryContextSwitchTo(call->callers);
	call->info->isnull = !call->is_record && nulls[0];
	if (call->is_record)
		call->result = HeapTupleGetDatum(heap_form_tuple(call->columns, values, nulls));
	else if (!nulls[0])
		call->result = datumCopy(values[0], first->attbyval, first->attlen);
	MemoryContextSwitchTo(before);
}

/* What a column had in the row before. One that repeats it is not decoded again. */
typedef struct
{
	const char *bytes;
	int			size;
	MemoryContext memory;		/* reused, since parsing one jsonb value leaves kilobytes behind */
} LastValue;

static void
keep_rows(Call *call, StringInfo in)
{
	Datum	   *values = palloc(sizeof(Datum) * call->columns->natts);
	bool	   *nulls = palloc(sizeof(bool) * call->columns->natts);
	LastValue  *last = palloc0(sizeof(LastValue) * call->columns->natts);

	for (int i = 0; i < call->columns->natts; i++)
		last[i].memory = AllocSetContextCreate(call->scratch, "equivocal result value", ALLOCSET_DEFAULT_SIZES);
	while (in->cursor < in->len)
	{
		HeapTupleData stored;

		if (get_stored_row(in, &stored))
		{
			if (!call->info->flinfo->fn_retset)
				elog(ERROR, "only a set can take stored rows");
			tuplestore_puttuple(((ReturnSetInfo *) call->info->resultinfo)->setResult, &stored);
			continue;
		}
		for (int i = 0; i < call->columns->natts; i++)
		{
			const char *bytes = in->data + in->cursor;

			if (get_scalar(in, &call->codecs[i], &values[i], &nulls[i]))
			{
				last[i].bytes = NULL;
				continue;
			}
			/* The bytes start with their length, so these are the whole value. */
			if (last[i].bytes && last[i].size <= in->len - in->cursor && memcmp(bytes, last[i].bytes, last[i].size) == 0)
			{
				in->cursor += last[i].size;
				continue;
			}
			MemoryContextReset(last[i].memory);
			MemoryContextSwitchTo(last[i].memory);
			values[i] = get_value(in, &call->codecs[i], &nulls[i]);
			last[i].bytes = bytes;
			last[i].size = in->data + in->cursor - bytes;
		}
		MemoryContextSwitchTo(call->scratch);
		keep_row(call, values, nulls);
	}
}

static void
await_request(Call *call, StringInfo request)
{
	int64_t		size = call->is_immutable ? go_library()->pending(call->handler) : 0;

	while (size == 0)
	{
		int			events = WaitLatchOrSocket(MyLatch, WL_LATCH_SET | WL_SOCKET_READABLE | WL_EXIT_ON_PM_DEATH,
											   wakeup_descriptor(), -1, PG_WAIT_EXTENSION);
		eventfd_t	count;

		if (events & WL_LATCH_SET)
			ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
		if (events & WL_SOCKET_READABLE && eventfd_read(wakeup_descriptor(), &count) == 0)
			size = go_library()->pending(call->handler);
	}
	*request = (StringInfoData) {.data = palloc(size), .len = size, .maxlen = size};
	go_library()->take(call->handler, (Bytes) {request->data, size});
}

static void
serve(Call *call)
{
	StringInfoData request,
				reply;

	initStringInfo(&reply);
	for (;;)
	{
		MemoryContextSwitchTo(call->scratch);
		MemoryContextReset(call->scratch);
		resetStringInfo(&reply);
		await_request(call, &request);
		switch (pq_getmsgbyte(&request))
		{
			case RequestStatement:
				run_statement(&call->session, &request, &reply);
				break;
			case RequestFetch:
				fetch_cursor(&call->session, &request, &reply);
				break;
			case RequestClose:
				close_cursor(&call->session, &request);
				break;
			case RequestNotice:
				report(&request, NOTICE);
				break;
			case RequestRows:
				keep_rows(call, &request);
				break;
			case RequestDone:
				keep_rows(call, &request);
				return;
			default:
				report(&request, ERROR);
		}
		go_library()->reply(call->handler, (Bytes) {reply.data, reply.len});
	}
}

/* Cancels the handler if it still runs, and waits until it has returned. */
static void
end_handler(int code, Datum handler)
{
	go_library()->end((uintptr_t) handler);
}

PG_FUNCTION_INFO_V1(equivocal_call);
Datum
equivocal_call(PG_FUNCTION_ARGS)
{
	const Library *library = go_library();
	int			wakeup = wakeup_descriptor();
	Call		call = {.info = fcinfo, .callers = CurrentMemoryContext};
	StringInfoData start;

	check_stack_depth();
	check_version();
	call.session.home = AllocSetContextCreate(call.callers, "equivocal call", ALLOCSET_DEFAULT_SIZES);
	call.scratch = AllocSetContextCreate(call.session.home, "equivocal request", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(call.session.home);
	initStringInfo(&start);
	put_function(&call, &start);
	put_result_types(&call, &start);

	call.handler = library->start((Bytes) {start.data, start.len}, current_settings(), wakeup, call.is_immutable);
	PG_ENSURE_ERROR_CLEANUP(end_handler, (Datum) call.handler);
	serve(&call);
	PG_END_ENSURE_ERROR_CLEANUP(end_handler, (Datum) call.handler);
	library->end(call.handler);

	end_session(&call.session);
	MemoryContextSwitchTo(call.callers);
	MemoryContextDelete(call.session.home);
	return call.result;
}
