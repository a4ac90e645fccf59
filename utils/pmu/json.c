// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "utils/common/quote.h"
#include "utils/pmu/json.h"

static void begin_value(struct json *json, const char *key)
{
	if (json->depth)
		fprintf(json->out, "%s\n%*s", json->needs_comma ? "," : "", 2 * json->depth, "");
	if (key)
		fprintf(json->out, "\"%s\": ", key);
	json->needs_comma = true;
}

void json_open(struct json *json, const char *key, char bracket)
{
	begin_value(json, key);
	fputc(bracket, json->out);
	json->depth++;
	json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
	json->depth--;
	if (json->needs_comma)
		fprintf(json->out, "\n%*s", 2 * json->depth, "");
	fprintf(json->out, "%c%s", bracket, json->depth ? "" : "\n");
	json->needs_comma = true;
}

void json_text(struct json *json, const char *key, const char *text)
{
	begin_value(json, key);
	if (text)
		quote_json(json->out, text);
	else
		fputs("null", json->out);
}

void json_integer(struct json *json, const char *key, u64 number)
{
	begin_value(json, key);
	fprintf(json->out, "%llu", number);
}

void json_real(struct json *json, const char *key, double number)
{
	begin_value(json, key);
	if (isfinite(number))
		fprintf(json->out, "%.17g", number);
	else
		fputs("null", json->out);
}

void json_bool(struct json *json, const char *key, bool value)
{
	begin_value(json, key);
	fputs(value ? "true" : "false", json->out);
}
