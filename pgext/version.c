/* Refuses to run this library on another version's tables and functions. */
#include "equivocal.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "commands/dbcommands.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#define LIBRARY_VERSION CppAsString2(EQUIVOCAL_VERSION)

static bool checked;

static void
forget_check(Datum unused, int cache, uint32 hash)
{
	checked = false;
}

static char *
installed_version(void)
{
	Relation	extensions = table_open(ExtensionRelationId, AccessShareLock);
	ScanKeyData name;
	SysScanDesc scan;
	HeapTuple	tuple;
	bool		is_null;
	char	   *version;

	ScanKeyInit(&name, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ, CStringGetDatum("equivocal"));
	scan = systable_beginscan(extensions, ExtensionNameIndexId, true, NULL, 1, &name);
	tuple = systable_getnext(scan);
	if (!HeapTupleIsValid(tuple))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("this database does not have the equivocal extension"));
	version = TextDatumGetCString(heap_getattr(tuple, Anum_pg_extension_extversion, RelationGetDescr(extensions), &is_null));
	systable_endscan(scan);
	table_close(extensions, AccessShareLock);
	return version;
}

/* Reads the catalog once, and again after any function has changed, as some do in every update. */
void
check_version(void)
{
	static bool listening;
	const char *installed;
	const char *hint;

	if (checked)
		return;
	if (!listening)
		CacheRegisterSyscacheCallback(PROCOID, forget_check, 0);
	listening = true;
	installed = installed_version();
	checked = strcmp(installed, LIBRARY_VERSION) == 0;
	if (checked)
		return;
	if (strverscmp(installed, LIBRARY_VERSION) > 0)
		hint = "connect again; if that does not help, install the newer version's files on the server";
	else if (current_settings().cli_hints)
		hint = "as a superuser of that database, run: equivocal db install --db URL";
	else
		hint = "as a superuser of that database, run: ALTER EXTENSION equivocal UPDATE";
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("database \"%s\" has equivocal %s, but the server's library is of %s",
				   get_database_name(MyDatabaseId), installed, LIBRARY_VERSION),
			errhint("%s", hint));
}
