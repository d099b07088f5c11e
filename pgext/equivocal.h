/* Declarations shared by the files of the C module. See docs/architecture.md. */
#ifndef EQUIVOCAL_H
#define EQUIVOCAL_H

#include "postgres.h"

#include "access/tupdesc.h"
#include "executor/spi.h"
#include "fmgr.h"
#include "lib/stringinfo.h"
#include "nodes/pg_list.h"
#include "tcop/dest.h"

#include "internal/pgcall/protocol.h"
#include "lib/bridge.h"

/* module.c: the functions that pgext/lib exports. None of them raises an error. */
typedef struct
{
	void		(*configure) (Settings);
	uintptr_t	(*start) (Bytes call, Settings, int wakeup, bool immutable);
	int64_t		(*pending) (uintptr_t call);
	void		(*take) (uintptr_t call, Bytes into);
	void		(*reply) (uintptr_t call, Bytes);
	void		(*end) (uintptr_t call);
	int64_t		(*failure) (Bytes into);
	int			(*bind) (Bytes bound, uintptr_t *matcher);
	int			(*holds) (uintptr_t matcher, Bytes scene, Bytes boxes, Interrupts);
	void		(*release) (uintptr_t matcher);
	int			(*window) (int64_t *frames, int64_t count, int64_t min_frames, int64_t *end);
} Library;

extern const Library *go_library(void);
extern Settings current_settings(void);

/* wire.c: values and errors to and from bytes */
typedef struct
{
	Oid			type;			/* as Go is told it */
	bool		as_text;		/* through the type's input or output function */
	Oid			io_parameter;
	FmgrInfo	function;
} Codec;

typedef struct
{
	DestReceiver receiver;
	StringInfo	out;
	MemoryContext home;
	MemoryContext scratch;
	bool		as_text;
	Codec	   *codecs;
	int			widest;			/* bytes in the largest row so far */
} RowWriter;

extern Oid	wire_type(Oid type);
extern void start_encoder(Codec *codec, Oid type, bool as_text);
extern void start_decoder(Codec *codec, Oid type);
extern void start_row_writer(RowWriter *writer, StringInfo out, bool as_text);
extern void put_string(StringInfo out, const char *string);
extern void put_value(StringInfo out, Codec *codec, Datum value, bool is_null);
extern void put_error(StringInfo out, ErrorData *error);
extern char *get_string(StringInfo in);
extern bool get_stored_row(StringInfo in, HeapTuple row);
extern bool get_scalar(StringInfo in, Codec *codec, Datum *value, bool *is_null);
extern Datum get_value(StringInfo in, Codec *codec, bool *is_null);
extern void report(StringInfo in, int level);

/* changes.c: the shared copy's files */
extern const char *copy_folder(void);
extern void remove_at_commit(const char *version);

/* version.c */
extern void check_version(void);

/* guard.c: the setting equivocal.allow_drop */
extern bool allow_drop;

/* owner.c: SQL that runs with the rights of the role that wrote it */
extern void run_as_owner(Oid owner, const char *search_path, void (*run) (void *, StringInfo), void *statement, StringInfo reply);
extern void check_owners_plan(SPIPlanPtr plan);

/* statement.c: the SQL that a handler asks for */
typedef struct
{
	bool		is_volatile;
	bool		connected;
	int			guc_level;
	char	   *callers_path;
	MemoryContext home;
	List	   *cursors;
} Session;

extern void run_statement(Session *session, StringInfo request, StringInfo reply);
extern void fetch_cursor(Session *session, StringInfo request, StringInfo reply);
extern void close_cursor(Session *session, StringInfo request);
extern void end_session(Session *session);

#endif
