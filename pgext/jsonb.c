/* The short forms of jsonb that protocol.h describes. */
#include "equivocal.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/jsonb.h"

static JsonbValue
get_json_string(StringInfo in)
{
	int			size = pq_getmsgint(in, 4);
	const char *data = pq_getmsgbytes(in, size);

	pg_verifymbstr(data, size, false);
	return (JsonbValue) {.type = jbvString, .val.string = {size, (char *) data}};
}

/* Takes all of a message, from after its first byte. */
Datum
get_short_jsonb(StringInfo in, int form)
{
	int			most = in->len / 8,	/* each part takes at least that many bytes */
				count = 0;
	JsonbValue	whole;

	if (form == JsonbStrings)
	{
		JsonbPair  *pairs = palloc(sizeof(JsonbPair) * (most + 1));

		for (; in->cursor < in->len; count++)
		{
			pairs[count].key = get_json_string(in);
			pairs[count].value = get_json_string(in);
		}
		whole = (JsonbValue) {.type = jbvObject, .val.object = {count, pairs}};
	}
	else
	{
		JsonbValue *arrays = palloc(sizeof(JsonbValue) * 3 * (most + 1));

		for (; in->cursor < in->len; count++)
		{
			JsonbValue *ends = &arrays[most + 1 + 2 * count];

			for (int i = 0; i < 2; i++)
			{
				ends[i].type = jbvNumeric;
				ends[i].val.numeric = int64_to_numeric((int32) pq_getmsgint(in, 4));
			}
			arrays[count] = (JsonbValue) {.type = jbvArray, .val.array = {2, ends}};
		}
		whole = (JsonbValue) {.type = jbvArray, .val.array = {count, arrays}};
	}
	return PointerGetDatum(JsonbValueToJsonb(&whole));
}
