/* Values and errors to and from bytes. Values take PostgreSQL's own binary form. */
#include "equivocal.h"

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

/* Go knows the built-in types. Any other, such as an enum, travels as text. */
Oid
wire_type(Oid type)
{
	if (type >= FirstGenbkiObjectId)
		type = getBaseType(type);
	return type >= FirstGenbkiObjectId || type == UNKNOWNOID ? TEXTOID : type;
}

static bool
is_raw(Codec *codec)
{
	return !codec->as_text && (codec->type == TEXTOID || codec->type == BYTEAOID);
}

void
start_encoder(Codec *codec, Oid type, bool as_text)
{
	Oid			function;
	bool		is_varlena;

	codec->type = as_text ? TEXTOID : wire_type(type);
	codec->as_text = codec->type == TEXTOID && type != TEXTOID;
	if (is_raw(codec))
		return;
	if (codec->as_text)
		getTypeOutputInfo(type, &function, &is_varlena);
	else
		getTypeBinaryOutputInfo(type, &function, &is_varlena);
	fmgr_info(function, &codec->function);
}

void
start_decoder(Codec *codec, Oid type)
{
	Oid			function;

	codec->type = wire_type(type);
	codec->as_text = codec->type == TEXTOID && type != TEXTOID;
	if (is_raw(codec))
		return;
	if (codec->as_text)
		getTypeInputInfo(type, &function, &codec->io_parameter);
	else
		getTypeBinaryInputInfo(type, &function, &codec->io_parameter);
	fmgr_info(function, &codec->function);
}

/*
 * Calls a send function, or a receive function if there is input. They convert
 * text to and from the client's encoding, but Go always wants UTF-8.
 */
static Datum
convert(Codec *codec, Datum value, StringInfo input)
{
	int			encoding = pg_get_client_encoding();
	volatile Datum result = 0;

	PG_TRY();
	{
		if (encoding != PG_UTF8)
			SetClientEncoding(PG_UTF8);
		result = input ? ReceiveFunctionCall(&codec->function, input, codec->io_parameter, -1)
			: PointerGetDatum(SendFunctionCall(&codec->function, value));
	}
	PG_FINALLY();
	{
		if (encoding != PG_UTF8)
			SetClientEncoding(encoding);
	}
	PG_END_TRY();
	return result;
}

static void
put_bytes(StringInfo out, const char *data, int size)
{
	pq_sendint32(out, size);
	appendBinaryStringInfoNT(out, data, size);
}

void
put_string(StringInfo out, const char *string)
{
	put_bytes(out, string ? string : "", string ? strlen(string) : 0);
}

void
put_value(StringInfo out, Codec *codec, Datum value, bool is_null)
{
	if (is_null)
		pq_sendint32(out, -1);
	else if (codec->as_text)
		put_string(out, OutputFunctionCall(&codec->function, value));
	else
	{
		bytea	   *bytes = DatumGetByteaPP(is_raw(codec) ? value : convert(codec, value, NULL));

		put_bytes(out, VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
	}
}

char *
get_string(StringInfo in)
{
	int			size = pq_getmsgint(in, 4);
	const char *data = pq_getmsgbytes(in, size);

	pg_verifymbstr(data, size, false);
	return pnstrdup(data, size);
}

/* Takes a big-endian number of four or eight bytes. Long results have so many that pq_getmsgint is too slow. */
static inline uint64
get_number(StringInfo in, int size)
{
	uint32		narrow;
	uint64		wide;

	if (size > in->len - in->cursor)
		elog(ERROR, "a message ends within a number");
	in->cursor += size;
	if (size == sizeof(narrow))
	{
		memcpy(&narrow, in->data + in->cursor - size, sizeof(narrow));
		return pg_ntoh32(narrow);
	}
	memcpy(&wide, in->data + in->cursor - size, sizeof(wide));
	return pg_ntoh64(wide);
}

/* Takes numbers in one dimension with no NULL, far sooner than array_recv. For any other array it gives NULL. */
static ArrayType *
get_plain_array(StringInfo in, int size, Oid type, int width)
{
	int			start = in->cursor,
				count = (size - 20) / (4 + width);
	const uint32 header[] = {1, 0, type, count, 1};
	bool		plain = count > 0 && size == 20 + (4 + width) * count;
	ArrayType  *array;

	for (int i = 0; plain && i < lengthof(header); i++)
		plain = get_number(in, 4) == header[i];
	if (!plain)
	{
		in->cursor = start;
		return NULL;
	}
	size = ARR_OVERHEAD_NONULLS(1) + count * width;
	array = palloc(size);
	*array = (ArrayType) {.ndim = 1, .elemtype = type};
	SET_VARSIZE(array, size);
	ARR_DIMS(array)[0] = count;
	ARR_LBOUND(array)[0] = 1;
	for (int i = 0; i < count; i++)
	{
		get_number(in, 4);
		if (width == sizeof(uint32))
			((uint32 *) ARR_DATA_PTR(array))[i] = get_number(in, sizeof(uint32));
		else
			((uint64 *) ARR_DATA_PTR(array))[i] = get_number(in, sizeof(uint64));
	}
	return array;
}

/* Takes the next row if it is laid out already. It is not aligned, so it may only be copied. */
bool
get_stored_row(StringInfo in, HeapTuple row)
{
	int			start = in->cursor;
	bool		is_stored = (int32) get_number(in, 4) == RowStored;

	if (is_stored)
		row->t_len = get_number(in, 4);
	in->cursor = start;
	if (is_stored)
		row->t_data = (HeapTupleHeader) pq_getmsgbytes(in, row->t_len);
	return is_stored;
}

/* Takes the next value if it is one that needs no memory. */
bool
get_scalar(StringInfo in, Codec *codec, Datum *value, bool *is_null)
{
	int			size = get_number(in, 4);

	if (size < 0)
		*value = 0;
	else if (codec->type == INT4OID && size == sizeof(int32))
		*value = Int32GetDatum(get_number(in, sizeof(int32)));
	else if (codec->type == FLOAT8OID && size == sizeof(float8))
		*value = Int64GetDatum(get_number(in, sizeof(float8)));
	else
	{
		in->cursor -= 4;
		return false;
	}
	*is_null = size < 0;
	return true;
}

Datum
get_value(StringInfo in, Codec *codec, bool *is_null)
{
	Datum		scalar;
	ArrayType  *array;
	int			size;
	const char *data;
	StringInfoData copy;

	if (get_scalar(in, codec, &scalar, is_null))
		return scalar;
	*is_null = false;
	size = get_number(in, 4);
	if (codec->type == FLOAT8ARRAYOID && (array = get_plain_array(in, size, FLOAT8OID, sizeof(float8))))
		return PointerGetDatum(array);
	if (codec->type == INT4ARRAYOID && (array = get_plain_array(in, size, INT4OID, sizeof(int32))))
		return PointerGetDatum(array);
	data = pq_getmsgbytes(in, size);
	if (codec->type == TEXTOID)
		pg_verifymbstr(data, size, false);
	if (is_raw(codec))
		return PointerGetDatum(cstring_to_text_with_len(data, size));
	copy = (StringInfoData) {.data = memcpy(palloc(size + 1), data, size), .len = size, .maxlen = size + 1};
	copy.data[size] = '\0';
	if (codec->as_text)
		return InputFunctionCall(&codec->function, copy.data, codec->io_parameter, -1);
	return convert(codec, 0, &copy);
}

void
put_error(StringInfo out, ErrorData *error)
{
	put_string(out, unpack_sql_state(error->sqlerrcode));
	put_string(out, error->message);
	put_string(out, error->detail);
	put_string(out, error->hint);
	put_string(out, error->internalquery);
	pq_sendint32(out, error->internalpos);
}

/* Raises an error, or sends a notice, that Go described. */
void
report(StringInfo in, int level)
{
	char	   *state = get_string(in);
	char	   *message = get_string(in);
	char	   *detail = get_string(in);
	char	   *hint = get_string(in);
	char	   *source = get_string(in);
	int			position = pq_getmsgint(in, 4);

	ereport(level,
			strlen(state) == 5 ? errcode(MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4])) : 0,
			errmsg_internal("%s", message),
			*detail ? errdetail_internal("%s", detail) : 0,
			*hint ? errhint("%s", hint) : 0,
			*source ? internalerrquery(source) : 0,
			*source ? internalerrposition(position) : 0);
}

/* The executor calls this before each fetch; the columns are written once for a reply. */
static void
write_columns(DestReceiver *receiver, int operation, TupleDesc columns)
{
	RowWriter  *writer = (RowWriter *) receiver;
	MemoryContext before;

	if (writer->codecs)
		return;
	before = MemoryContextSwitchTo(writer->home);
	writer->codecs = palloc(sizeof(Codec) * (columns->natts + 1));
	pq_sendint32(writer->out, columns->natts);
	for (int i = 0; i < columns->natts; i++)
	{
		start_encoder(&writer->codecs[i], TupleDescAttr(columns, i)->atttypid, writer->as_text);
		pq_sendint32(writer->out, writer->codecs[i].type);
		put_string(writer->out, NameStr(TupleDescAttr(columns, i)->attname));
	}
	MemoryContextSwitchTo(before);
}

static bool
write_row(TupleTableSlot *row, DestReceiver *receiver)
{
	RowWriter  *writer = (RowWriter *) receiver;
	int			start = writer->out->len;
	MemoryContext before;

	slot_getallattrs(row);
	before = MemoryContextSwitchTo(writer->scratch);
	for (int i = 0; i < row->tts_tupleDescriptor->natts; i++)
	{
		/* Go reads packed values in place, as 64-bit words. */
		while (writer->codecs[i].type == BYTEAOID && (writer->out->len + 4) % 8 != 0)
			appendStringInfoChar(writer->out, 0);
		put_value(writer->out, &writer->codecs[i], row->tts_values[i], row->tts_isnull[i]);
	}
	MemoryContextSwitchTo(before);
	MemoryContextReset(writer->scratch);
	writer->widest = Max(writer->widest, writer->out->len - start);
	return true;
}

static void
do_nothing(DestReceiver *receiver)
{
}

/* Makes a destination that writes the executor's rows straight into a reply. */
void
start_row_writer(RowWriter *writer, StringInfo out, bool as_text)
{
	*writer = (RowWriter) {
		.receiver = {write_row, write_columns, do_nothing, do_nothing, DestTuplestore},
		.out = out,
		.home = CurrentMemoryContext,
		.scratch = AllocSetContextCreate(CurrentMemoryContext, "equivocal row", ALLOCSET_DEFAULT_SIZES),
		.as_text = as_text,
	};
}
