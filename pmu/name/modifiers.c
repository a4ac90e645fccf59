// SPDX-License-Identifier: GPL-2.0
/* The letters after a name. They set the same bits as they do in perf. */
#include "pmu/name/internal.h"

#define MODIFIERS "ukhGHIpDe"
/* These only affect the perf tool, and set nothing in perf_event_attr. */
#define PERF_TOOL_MODIFIERS "PSWbR"
#define MAX_PRECISE 3

bool name_is_modifiers(const char *text)
{
	return *text && !text[strspn(text, MODIFIERS PERF_TOOL_MODIFIERS ":")];
}

static int check_letters(const struct parse *p, const char *modifiers)
{
	if (!*modifiers)
		return name_malformed(p, "a modifier must follow ':'");
	for (const char *c = modifiers; *c; c++) {
		if (strchr(PERF_TOOL_MODIFIERS, *c))
			return name_cannot_encode(p, "the modifier '%c' only affects the perf tool",
						  *c);
		if (*c == ':' && c > modifiers && c[1] && c[1] != ':')
			continue;
		if (!strchr(MODIFIERS, *c))
			return name_malformed(p, "'%c' is not one of the modifiers " MODIFIERS, *c);
		if (*c != 'p' && strchr(c + 1, *c))
			return name_malformed(p, "the modifier '%c' is given twice", *c);
	}
	return 0;
}

static void apply_levels(struct named_event *e, const char *modifiers)
{
	struct perf_event_attr *attr = &e->event.attr;

	if (!strpbrk(modifiers, "ukh"))
		return;
	if (!attr->exclude_user && !attr->exclude_kernel && !attr->exclude_hv)
		attr->exclude_user = attr->exclude_kernel = attr->exclude_hv = 1;
	attr->exclude_user &= !strchr(modifiers, 'u');
	attr->exclude_kernel &= !strchr(modifiers, 'k');
	attr->exclude_hv &= !strchr(modifiers, 'h');
	e->levels_given = true;
}

static void apply_guest(struct named_event *e, const char *modifiers)
{
	struct perf_event_attr *attr = &e->event.attr;

	if (!e->guest_given && strpbrk(modifiers, "up"))
		attr->exclude_guest = 1;
	if (!strpbrk(modifiers, "GH"))
		return;
	if (!e->guest_given)
		attr->exclude_guest = attr->exclude_host = 1;
	attr->exclude_guest &= !strchr(modifiers, 'G');
	attr->exclude_host &= !strchr(modifiers, 'H');
	e->guest_given = true;
}

int name_apply_modifiers(const struct parse *p, const char *modifiers, bool on_top)
{
	struct perf_event_attr *attr = &p->out->event.attr;
	unsigned int precise = attr->precise_ip;

	if (check_letters(p, modifiers))
		return -1;
	for (const char *c = modifiers; *c; c++)
		precise += *c == 'p';
	if (precise > MAX_PRECISE)
		return name_malformed(p, "the modifier 'p' may be given up to three times");
	if (!on_top)
		attr->exclude_guest = 0;
	apply_levels(p->out, modifiers);
	apply_guest(p->out, modifiers);
	attr->precise_ip = precise;
	attr->exclude_idle |= !!strchr(modifiers, 'I');
	attr->pinned |= !!strchr(modifiers, 'D');
	attr->exclusive |= !!strchr(modifiers, 'e');
	return 0;
}
