/*
 * Runs the expression of a user-defined predicate as the role that registered
 * it, whoever's import called for it. As when PostgreSQL evaluates an index
 * expression for another role, the code can leave nothing behind in the session.
 */
#include "equivocal.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/guc.h"

static void
pin(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

/* Any role can make a temporary table or view in its own session, under whatever name the expression reads. */
static void
refuse_temporary_objects(void)
{
	if (MyXactFlags & XACT_FLAGS_ACCESSEDTEMPNAMESPACE)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("it uses a temporary object"));
}

void
check_owners_plan(SPIPlanPtr plan)
{
	if (!SPI_is_cursor_plan(plan))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("it is not one expression"));
	refuse_temporary_objects();
}

/* Call it in a subtransaction, whose abort restores the role and the settings. */
void
run_as_owner(Oid owner, const char *search_path, void (*run) (void *, StringInfo), void *statement, StringInfo reply)
{
	int			callers_flags = MyXactFlags;
	int			level = NewGUCNestLevel();
	int			context;
	Oid			caller;

	GetUserIdAndSecContext(&caller, &context);
	SetUserIdAndSecContext(owner, context | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
	XactReadOnly = true;		/* until the subtransaction ends; version 16 and later refuse to pin it */
	pin("search_path", search_path);
	pin("standard_conforming_strings", "on");
	pin("TimeZone", "UTC");
	pin("DateStyle", "ISO, MDY");
	pin("extra_float_digits", "1");
	pin("jit", "off");			/* compiling would take longer than a batch does */
	pin("enable_nestloop", "off");	/* the planner cannot tell how many boxes a condition keeps */
	pin("enable_mergejoin", "off");	/* nor that sorting them takes longer than hashing */
	MyXactFlags &= ~XACT_FLAGS_ACCESSEDTEMPNAMESPACE;
	PG_TRY();
	{
		run(statement, reply);
		refuse_temporary_objects();
	}
	PG_FINALLY();
	{
		MyXactFlags |= callers_flags;
	}
	PG_END_TRY();
	AtEOXact_GUC(false, level); /* also undoes any SET that the code ran */
	SetUserIdAndSecContext(caller, context);
}
