// SPDX-License-Identifier: GPL-2.0
#include "lib/check/values.h"
#include "lib/base/settings.h"

struct value {
	struct site site;
	/* The format, without its arguments. */
	const char *rule;
	u64 value;
	struct range range;
	/* The event's times, if the check was about one. */
	u64 running, enabled;
};

struct value_table {
	unsigned int count;
	struct value values[MAX_VALUES + MAX_VALUES / 2];
};

struct value_table *value_table;

/* The linker's symbols around the program's constants. */
extern const char __executable_start[], _edata[];

void values_init(void)
{
	if (setting_get("VALUES"))
		value_table = shared_memory(sizeof(*value_table));
}

void values_start(void)
{
	/* All of it, so that no page of it faults in the middle of a measurement. */
	if (value_table)
		memset(value_table, 0, sizeof(*value_table));
}

void values_add(const struct site *site, const char *rule, va_list args, const struct event *e,
		u64 value, struct range range)
{
	bool holds = in_range(value, range);
	unsigned int slot;

	/* A helper passes its caller's rule as the first argument. */
	if (skip_prefix(rule, "%s")) {
		va_list copy;

		va_copy(copy, args);
		rule = va_arg(copy, const char *);
		va_end(copy);
	}

	if (value_table->count >= (holds ? MAX_VALUES : ARRAY_SIZE(value_table->values)))
		return;
	slot = __atomic_fetch_add(&value_table->count, 1, __ATOMIC_RELAXED);
	if (slot < ARRAY_SIZE(value_table->values))
		value_table->values[slot] = (struct value) { *site,
							     rule,
							     value,
							     range,
							     e ? e->result.running : 0,
							     e ? e->result.enabled : 0 };
}

/* A string that the case built at run time is not in the supervisor's memory. */
static const char *constant(const char *text)
{
	return text >= __executable_start && text < _edata ? text : "";
}

void values_print(void)
{
	if (!value_table)
		return;
	for (size_t i = 0; i < MIN(value_table->count, ARRAY_SIZE(value_table->values)); i++) {
		const struct value *v = &value_table->values[i];

		printf(VALUE_PREFIX "%llu %llu %llu %llu %llu %s:%d: %s: %s\n", v->value,
		       v->range.min, v->range.max, v->running, v->enabled, constant(v->site.file),
		       v->site.line, constant(v->rule), site_subject(constant(v->site.text)));
	}
	value_table->count = 0;
}
