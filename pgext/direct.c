/* Functions that run for each row, and so call Go directly, with no goroutine. */
#include "equivocal.h"

#include "storage/lmgr.h"
#include "utils/memutils.h"
#include "utils/rel.h"

static void
raise_failure(void)
{
	int64_t		size = go_library()->failure((Bytes) {0});
	StringInfoData error = {.data = palloc(size), .len = size, .maxlen = size};

	go_library()->failure((Bytes) {error.data, size});
	report(&error, ERROR);
}

/* The aggregate only gathers frames here; Go sees them once, at the end. */
typedef struct
{
	int64_t		min_frames;
	StringInfoData frames;
} Window;

PG_FUNCTION_INFO_V1(equivocal_window_step);
Datum
equivocal_window_step(PG_FUNCTION_ARGS)
{
	Window	   *window = PG_ARGISNULL(0) ? NULL : (Window *) PG_GETARG_POINTER(0);
	int64_t		frame = PG_GETARG_INT64(1);
	bool		counts = PG_NARGS() < 4 || frame > PG_GETARG_INT64(3);
	MemoryContext aggregates;

	if (!AggCheckCallContext(fcinfo, &aggregates))
		elog(ERROR, "duration_window_step called outside an aggregate");
	for (int i = 1; i < PG_NARGS(); i++)
		counts = counts && !PG_ARGISNULL(i);
	if (counts && !window)
	{
		window = MemoryContextAlloc(aggregates, sizeof(Window));
		window->min_frames = PG_GETARG_INT64(2);
		window->frames = (StringInfoData) {.data = MemoryContextAlloc(aggregates, 64), .maxlen = 64};
	}
	if (counts)
		appendBinaryStringInfoNT(&window->frames, (char *) &frame, sizeof(frame));
	fcinfo->isnull = !window;
	PG_RETURN_POINTER(window);
}

PG_FUNCTION_INFO_V1(equivocal_window_end);
Datum
equivocal_window_end(PG_FUNCTION_ARGS)
{
	Window	   *window = (Window *) PG_GETARG_POINTER(0);
	int64_t		end = 0;
	int			outcome = go_library()->window((int64_t *) window->frames.data, window->frames.len / sizeof(int64_t),
											   window->min_frames, &end);

	if (outcome == OutcomeFailed)
		raise_failure();
	fcinfo->isnull = outcome == OutcomeNo;
	PG_RETURN_INT64(end);
}

/*
 * Whether a statement that is still running may have written to a table. Its
 * triggers have not renewed the version yet, so what is read must not be kept.
 */
PG_FUNCTION_INFO_V1(equivocal_is_being_changed);
Datum
equivocal_is_being_changed(PG_FUNCTION_ARGS)
{
	Relation	table = RelationIdGetRelation(PG_GETARG_OID(0));
	bool		in_use = table && table->rd_refcnt > 1 && CheckRelationLockedByMe(table, RowExclusiveLock, false);

	if (table)
		RelationClose(table);
	PG_RETURN_BOOL(in_use);
}
