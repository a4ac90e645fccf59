// SPDX-License-Identifier: GPL-2.0
/* mem:ADDRESS[/LENGTH][:ACCESS] */
#include <linux/hw_breakpoint.h>

#include "pmu/arch/arch.h"
#include "pmu/name/internal.h"

/* In the order of HW_BREAKPOINT_R, _W and _X. */
static const char accesses[] = "rwx";

static int parse_access(const struct parse *p, const char *letters)
{
	unsigned int type = 0;

	for (; *letters; letters++) {
		const char *found = strchr(accesses, *letters);

		if (!found || type & 1U << (found - accesses))
			break;
		type |= 1U << (found - accesses);
	}
	if (*letters || !type)
		return name_malformed(p, "the access is made of r, w and x, each at most once");
	p->out->event.attr.bp_type = type;
	return 0;
}

int breakpoint_resolve(struct parse *p, const char *name)
{
	struct perf_event_attr *attr = &p->out->event.attr;
	char copy[EVENT_NAME_SIZE], *access = copy, *length;
	unsigned long long number;

	if (!name_is_breakpoint(name))
		return NO_MATCH;
	strcpy(copy, name + strlen(BREAKPOINT_PREFIX));
	length = strsep(&access, ":");
	if (!name_number(strsep(&length, "/"), &number))
		return name_malformed(p, "the address is not a 64-bit number");
	attr->type = PERF_TYPE_BREAKPOINT;
	attr->bp_addr = number;
	if (parse_access(p, access ? access : "rw"))
		return -1;
	number = attr->bp_type == HW_BREAKPOINT_X ? ARCH_BREAKPOINT_LENGTH : HW_BREAKPOINT_LEN_4;
	if (length && (!name_number(length, &number) || !number))
		return name_malformed(p, "the length is not a positive number");
	attr->bp_len = number;
	p->out->description = "Accesses of an address";
	return 0;
}

bool name_is_breakpoint(const char *name)
{
	return !strncasecmp(name, BREAKPOINT_PREFIX, strlen(BREAKPOINT_PREFIX));
}

int breakpoint_format(char *name, size_t size, const struct perf_event_attr *attr)
{
	char letters[sizeof(accesses)] = "", *next = letters;

	if (attr->type != PERF_TYPE_BREAKPOINT)
		return NO_MATCH;
	for (int bit = 0; accesses[bit]; bit++)
		if (attr->bp_type & 1U << bit)
			*next++ = accesses[bit];
	snprintf(name, size, BREAKPOINT_PREFIX "0x%llx/%llu:%s", (unsigned long long)attr->bp_addr,
		 (unsigned long long)attr->bp_len, letters);
	return 0;
}
