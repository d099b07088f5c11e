/* Functions that run for each row, and so call Go directly, with no goroutine. */
#include "equivocal.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#if PG_VERSION_NUM >= 170000
#define HoldsExactly(tag, mode) LockHeldByMe(tag, mode, false)
#else
#define HoldsExactly(tag, mode) LockHeldByMe(tag, mode)
#endif

static void
raise_failure(void)
{
	int64_t		size = go_library()->failure((Bytes) {0});
	StringInfoData error = {.data = palloc(size), .len = size, .maxlen = size};

	go_library()->failure((Bytes) {error.data, size});
	report(&error, ERROR);
}

static Bytes
bytes_of(struct varlena *value)
{
	return (Bytes) {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

/* A bound query, parsed once for as long as a call site keeps giving it. */
typedef struct
{
	MemoryContextCallback on_reset;
	uintptr_t	handle;
	StringInfoData bound;
} Matcher;

static void
release_matcher(void *argument)
{
	Matcher    *matcher = argument;

	if (matcher->handle)
		go_library()->release(matcher->handle);
	matcher->handle = 0;
}

static uintptr_t
matcher_for(FmgrInfo *site, Bytes bound)
{
	Matcher    *matcher = site->fn_extra;

	if (!matcher)
	{
		matcher = site->fn_extra = MemoryContextAllocZero(site->fn_mcxt, sizeof(Matcher));
		matcher->bound = (StringInfoData) {.data = MemoryContextAlloc(site->fn_mcxt, 64), .maxlen = 64};
		matcher->on_reset = (MemoryContextCallback) {.func = release_matcher, .arg = matcher};
		MemoryContextRegisterResetCallback(site->fn_mcxt, &matcher->on_reset);
	}
	if (!matcher->handle || matcher->bound.len != bound.size || memcmp(matcher->bound.data, bound.data, bound.size) != 0)
	{
		release_matcher(matcher);
		resetStringInfo(&matcher->bound);
		appendBinaryStringInfo(&matcher->bound, bound.data, bound.size);
		if (go_library()->bind(bound, &matcher->handle) == OutcomeFailed)
			raise_failure();
	}
	return matcher->handle;
}

PG_FUNCTION_INFO_V1(equivocal_segment_match);
Datum
equivocal_segment_match(PG_FUNCTION_ARGS)
{
	static volatile sig_atomic_t never;
	uintptr_t	matcher = matcher_for(fcinfo->flinfo, bytes_of(PG_GETARG_TEXT_PP(2)));
	Bytes		scene = bytes_of(PG_GETARG_BYTEA_PP(0));
	Bytes		boxes = {0};
	Interrupts	interrupts = {&QueryCancelPending, &ProcDiePending};

	for (;;)
	{
		int			outcome = go_library()->holds(matcher, scene, boxes, interrupts);

		if (outcome == OutcomeNeedsBoxes && !boxes.data)
			boxes = bytes_of(PG_GETARG_BYTEA_PP(1));
		else if (outcome == OutcomeInterrupted)
		{
			CHECK_FOR_INTERRUPTS();
			/* Interrupts are being held off, so this row has to be finished. */
			interrupts = (Interrupts) {&never, &never};
		}
		else if (outcome == OutcomeYes || outcome == OutcomeNo)
			PG_RETURN_BOOL(outcome == OutcomeYes);
		else
			raise_failure();
	}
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

/* Takes or gives up a shared advisory lock. Unlike SQL's own, it can end before the transaction, and yet outlives no error. */
PG_FUNCTION_INFO_V1(equivocal_share_lock);
Datum
equivocal_share_lock(PG_FUNCTION_ARGS)
{
	ResourceOwner before = CurrentResourceOwner;
	LOCKTAG		tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, PG_GETARG_INT32(0), PG_GETARG_INT32(1), 2);
	CurrentResourceOwner = CurTransactionResourceOwner;
	if (PG_GETARG_BOOL(2))
		LockAcquire(&tag, ShareLock, false, false);
	else if (HoldsExactly(&tag, ShareLock))
		LockRelease(&tag, ShareLock, false);
	CurrentResourceOwner = before;
	PG_RETURN_VOID();
}
