/*
 * Keeps the extension from being dropped while it has datasets.
 *
 * An event trigger is told of a DROP before its victims are known, and is itself
 * gone by the time they are. So it only installs a hook, which sees each one go.
 */
#include "equivocal.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/namespace.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_class.h"
#include "commands/event_trigger.h"
#include "executor/tuptable.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

bool		allow_drop = false;

static object_access_hook_type next_hook;

/* All other data belongs to a row of one of these tables. */
static Oid	datasets;
static Oid	parts;

/* The table is locked by now, so the latest snapshot misses no import. */
static bool
has_rows(Oid table)
{
	Relation	relation = table_open(table, AccessShareLock);
	Snapshot	snapshot = RegisterSnapshot(GetLatestSnapshot());
	TableScanDesc scan = table_beginscan(relation, snapshot, 0, NULL);
	TupleTableSlot *slot = table_slot_create(relation, NULL);
	bool		found = table_scan_getnextslot(scan, ForwardScanDirection, slot);

	ExecDropSingleTupleTableSlot(slot);
	table_endscan(scan);
	UnregisterSnapshot(snapshot);
	table_close(relation, AccessShareLock);
	return found;
}

static void
refuse_drop(ObjectAccessType access, Oid catalog, Oid object, int column, void *argument)
{
	if (next_hook)
		next_hook(access, catalog, object, column, argument);
	if (access != OAT_DROP || catalog != RelationRelationId || column != 0)
		return;
	if (object == datasets && !allow_drop && has_rows(object))
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("dropping the extension equivocal would delete its datasets, with their labels"),
				errhint("drop each dataset first, or give them all up with: SET equivocal.allow_drop = on"));
	if (object == parts && !allow_drop && has_rows(object))
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("dropping the extension equivocal would delete what this database holds as a shard"),
				errhint("move each dataset off it first, or give them all up with: SET equivocal.allow_drop = on"));
	if (object == datasets)
		remove_at_commit("");
}

PG_FUNCTION_INFO_V1(equivocal_guard_datasets);
Datum
equivocal_guard_datasets(PG_FUNCTION_ARGS)
{
	static bool hooked;
	Oid			schema;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("guard_datasets can only be called as an event trigger"));
	schema = get_namespace_oid("equivocal", false);
	datasets = get_relname_relid("datasets", schema);
	parts = get_relname_relid("parts", schema);
	if (!hooked)
	{
		next_hook = object_access_hook;
		object_access_hook = refuse_drop;
		hooked = true;
	}
	PG_RETURN_VOID();
}
