// SPDX-License-Identifier: GPL-2.0
/* One name: EVENT[:MODIFIERS], EVENT/TERMS/[MODIFIERS] or PMU/TERMS/[MODIFIERS]. */
#include <ctype.h>

#include "pmu/name/internal.h"

/* The largest edit distance that counts as a typo. */
#define MAX_TYPO_DISTANCE 2

static bool parse_digits(const char *text, int base, unsigned long long *number)
{
	if (!*text || text[strspn(text, base == 16 ? "0123456789abcdefABCDEF" : "0123456789")])
		return false;
	errno = 0;
	*number = strtoull(text, NULL, base);
	return !errno;
}

bool name_number(const char *text, unsigned long long *number)
{
	if (!strncasecmp(text, "0x", 2))
		return parse_digits(text + 2, 16, number);
	return parse_digits(text, 10, number);
}

bool name_raw_code(const char *text, unsigned long long *code)
{
	if (!strncasecmp(text, "r0x", 3))
		return parse_digits(text + 3, 16, code);
	return tolower((unsigned char)*text) == 'r' && parse_digits(text + 1, 16, code);
}

const char *name_find_terms(const char *text)
{
	const char *end = text + strcspn(text, "/,{}");

	/* This slash stands before the length. */
	if (name_is_breakpoint(text) && *end == '/' && isdigit((unsigned char)end[1]))
		end += 1 + strcspn(end + 1, "/,{}");
	return end;
}

static unsigned int raw_type(const struct event_names *names)
{
	return names->core && names->pmus.cores > 1 ? names->core->type : PERF_TYPE_RAW;
}

static int resolve_raw(struct parse *p, const char *name)
{
	unsigned long long code;

	if (!name_raw_code(name, &code))
		return NO_MATCH;
	p->out->event.attr.type = raw_type(p->names);
	p->out->event.attr.config = code;
	return 0;
}

/* A sysfs event without its PMU. The core PMUs come first; among the others it must be unique. */
static int resolve_advertised(struct parse *p, const char *name)
{
	const struct pmu_list *list = &p->names->pmus;
	const struct pmu *owner = NULL, *other = NULL;
	char file[NAME_MAX + 1];

	for (size_t i = 0; i < list->count; i++) {
		const struct pmu *pmu = &list->pmus[i];

		if (!sysfs_find(pmu, "events", name, file))
			continue;
		if (!owner || pmu == p->names->core || (pmu->core && !owner->core))
			owner = pmu;
		else if (!other)
			other = pmu;
	}
	if (!owner)
		return NO_MATCH;
	if (other && !owner->core)
		return name_cannot_encode(p, "several PMUs have it: write %s/%s/ or %s/%s/",
					  owner->name, name, other->name, name);
	return terms_resolve(p, owner, strcpy(file, name));
}

static int resolve_event(struct parse *p, const char *name)
{
	int result = breakpoint_resolve(p, name);

	if (result == NO_MATCH && strchr(name, ':'))
		return tracepoint_resolve(p, name);
	if (result == NO_MATCH)
		result = generic_resolve(p, name, p->names->core);
	if (result == NO_MATCH)
		result = resolve_raw(p, name);
	return result == NO_MATCH ? resolve_advertised(p, name) : result;
}

static void offer_entry(const struct event_entry *entry, void *nearest)
{
	const char *last_part = strstr(entry->name, "::");
	char file[NAME_MAX + 1];

	if (entry->pmu) {
		snprintf(file, sizeof(file), "%s", entry->name + strlen(entry->pmu->name) + 1);
		file[strcspn(file, "/")] = '\0';
		nearest_offer(nearest, file);
	}
	if (last_part)
		nearest_offer(nearest, last_part + 2);
	nearest_offer(nearest, entry->name);
	if (entry->alias)
		nearest_offer(nearest, entry->alias);
}

static const char *tracefs_error(const struct event_names *names)
{
	char tracefs[PATH_MAX];

	if (!event_names_tracefs(names, tracefs, sizeof(tracefs)))
		return NULL;
	return errno == EACCES ? "tracepoints need read access to tracefs" :
				 "tracepoints need tracefs mounted on /sys/kernel/tracing";
}

static int unknown_event(const struct parse *p, const char *name)
{
	const char *first = NULL, *second = NULL;
	struct nearest nearest = { .wanted = name };
	bool has_colon = strchr(name, ':');
	char remark[256];

	if (!p->error)
		return fail_with(ENOENT);
	event_names_visit(p->names, has_colon ? EVENT_ALL_KINDS : ~EVENT_TRACEPOINT, offer_entry,
			  &nearest);
	/* Missing tracefs or libpfm is irrelevant if the name is only a typo. */
	if (nearest.distance > MAX_TYPO_DISTANCE && has_colon)
		first = tracefs_error(p->names);
	if (nearest.distance > MAX_TYPO_DISTANCE || strchr(name, '_'))
		second = event_vendor_lack(p->names);
	if (!first || !second)
		return name_unknown(p, &nearest, first ? first : second);
	snprintf(remark, sizeof(remark), "%s; %s", first, second);
	return name_unknown(p, &nearest, remark);
}

/* As perf does, set exclude_guest, except on uncore PMUs, which tend to reject it. */
static void classify(struct parse *p)
{
	const struct pmu_list *list = &p->names->pmus;
	struct named_event *e = p->out;
	unsigned int type = e->event.attr.type;

	e->on_core =
		type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
	if (!e->pmu)
		e->pmu = pmu_of_event(list, &e->event.attr);
	e->on_core |= e->pmu && e->pmu->core;
	if (!e->from_vendor && (e->on_core || type < PERF_TYPE_MAX))
		e->event.attr.exclude_guest = 1;
}

static int finish(struct parse *p, const char *modifiers)
{
	classify(p);
	return modifiers ? name_apply_modifiers(p, modifiers, false) : 0;
}

static int resolve_vendor(struct parse *p, const char *name)
{
	int result = p->names->vendor ? p->names->vendor->resolve(p, name) : NO_MATCH;
	struct perf_event_attr *attr = &p->out->event.attr;

	/* libpfm leaves it to the kernel which big.LITTLE PMU gets a raw event. */
	if (!result && attr->type == PERF_TYPE_RAW && !pmu_of_event(&p->names->pmus, attr))
		attr->type = raw_type(p->names);
	if (result == NO_MATCH && strstr(name, "::") && event_vendor_lack(p->names))
		return name_cannot_encode(p, "%s", event_vendor_lack(p->names));
	return result ? result : finish(p, NULL);
}

/* The colon before the modifiers: the first after which there is nothing else. */
static char *find_modifiers(char *name)
{
	char *colon = strchr(name, ':');

	while (colon && !name_is_modifiers(colon + 1))
		colon = strchr(colon + 1, ':');
	return colon;
}

static int resolve_without_terms(struct parse *p, char *name)
{
	char *colon = find_modifiers(name);
	int result = tracepoint_resolve(p, name);

	if (result != NO_MATCH)
		return result ? result : finish(p, NULL);
	if (colon)
		*colon = '\0';
	result = resolve_event(p, name);
	if (result != NO_MATCH) {
		result = result ? result : finish(p, colon ? colon + 1 : NULL);
		p->out->portable = p->out->on_core;
		return result;
	}
	result = resolve_vendor(p, p->text);
	if (result != NO_MATCH)
		return result;

	/* Perhaps the event is right, and a modifier is wrong. */
	colon = strrchr(name, ':');
	if (colon) {
		*colon = '\0';
		if (!resolve_event(p, name))
			return finish(p, p->text + (colon + 1 - name));
		*colon = ':';
	}
	return unknown_event(p, name);
}

/* A generic name takes a core PMU's terms only if sysfs has it too, as that of x86 does. */
static int resolve_generic_in(struct parse *p, const struct pmu *pmu, const char *terms)
{
	char copy[EVENT_NAME_SIZE], file[NAME_MAX + 1], *rest = strcpy(copy, terms);
	const char *first = strsep(&rest, ",");
	bool advertised = sysfs_find(pmu, "events", first, file);
	struct named_event before = *p->out;
	int result;

	if (!pmu->core || (advertised && p->names->pmus.cores < 2))
		return NO_MATCH;
	result = generic_resolve(p, first, pmu);
	if (!result && p->out->event.attr.type == PERF_TYPE_SOFTWARE)
		result = NO_MATCH;
	if (!result)
		result = terms_apply_common(p, rest);
	if (!result || (result < 0 && !advertised))
		return result;
	*p->out = before;
	return NO_MATCH;
}

static int resolve_with_terms(struct parse *p, const char *head, char *terms)
{
	const struct pmu_list *list = &p->names->pmus;
	struct nearest nearest = { .wanted = head };
	int result;

	for (size_t i = 0; i < list->count; i++) {
		if (!strcasecmp(head, list->pmus[i].name)) {
			result = resolve_generic_in(p, &list->pmus[i], terms);
			return result == NO_MATCH ? terms_resolve(p, &list->pmus[i], terms) :
						    result;
		}
	}
	result = resolve_event(p, head);
	if (result != NO_MATCH) {
		p->out->portable = true;
		return result ? result : terms_apply_common(p, terms);
	}
	for (size_t i = 0; i < list->count; i++)
		nearest_offer(&nearest, list->pmus[i].name);
	return name_unknown(p, &nearest, "no PMU or event has this name");
}

/* Cuts the modifiers from the end of cpu_core/instructions:u/, but not from a term's value. */
static const char *take_inner_modifiers(char *terms)
{
	char *colon = strrchr(terms, ':'), *equals = strrchr(terms, '=');

	if (!colon || !name_is_modifiers(colon + 1) || (equals && !strchr(equals, ',')))
		return "";
	*colon = '\0';
	return colon + 1;
}

int name_resolve(struct parse *p)
{
	char copy[EVENT_NAME_SIZE], all[EVENT_NAME_SIZE], *terms, *modifiers;

	event_init_opts(&p->out->event, 0, PERF_TYPE_RAW, NULL);
	p->out->description = "An event given by its code";
	p->out->scale = 1;
	*p->label = '\0';
	strcpy(copy, p->text);
	terms = copy + (name_find_terms(copy) - copy);
	if (terms == copy)
		return name_malformed(p, "the event's name is missing");
	if (!*terms)
		return resolve_without_terms(p, copy);

	*terms++ = '\0';
	modifiers = strchr(terms, '/');
	if (!modifiers)
		return name_malformed(p, "a second '/' must end the terms");
	*modifiers++ = '\0';
	snprintf(all, sizeof(all), "%s%s", take_inner_modifiers(terms),
		 modifiers + (*modifiers == ':'));
	if (resolve_with_terms(p, copy, terms) || finish(p, *all || *modifiers ? all : NULL))
		return -1;
	p->out->portable &= p->out->on_core;
	return 0;
}
