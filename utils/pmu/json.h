/* SPDX-License-Identifier: GPL-2.0 */
/* Writing one JSON document. Inside an array, and for the document itself, @key is NULL. */
#ifndef UTILS_PMU_JSON_H
#define UTILS_PMU_JSON_H

#include "lib/base/util.h"

struct json {
	FILE *out;
	int depth;
	bool needs_comma;
};

/* @bracket is one of {, [, ] and }. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
/* NULL becomes null. */
void json_text(struct json *json, const char *key, const char *text);
void json_integer(struct json *json, const char *key, u64 number);
/* NaN becomes null. */
void json_real(struct json *json, const char *key, double number);
void json_bool(struct json *json, const char *key, bool value);

#endif
