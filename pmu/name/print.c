// SPDX-License-Identifier: GPL-2.0
/* From attributes to a name. Each candidate is parsed again, and the first that fits is taken. */
#include <sys/param.h>

#include "pmu/name/internal.h"

#define PART_SIZE (2 * NAME_MAX + 4)
#define TERMS_SIZE 160

struct search {
	struct event_names names;
	struct perf_event_attr attr;
	/* The terms for config1 to config4, and the one for the period. Each starts with a comma. */
	char words[TERMS_SIZE], period[32];
	char *name;
	bool found;
};

static bool same_event(struct perf_event_attr *a, struct perf_event_attr *b)
{
	for (int i = 0; i < ATTR_WORDS; i++)
		if (*config_word(a, i) != *config_word(b, i))
			return false;
	return a->type == b->type && a->bp_type == b->bp_type &&
	       a->sample_period == b->sample_period && a->freq == b->freq;
}

static bool same_modifiers(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel &&
	       a->exclude_hv == b->exclude_hv && a->exclude_host == b->exclude_host &&
	       a->exclude_guest == b->exclude_guest && a->exclude_idle == b->exclude_idle &&
	       a->precise_ip == b->precise_ip && a->pinned == b->pinned &&
	       a->exclusive == b->exclusive;
}

static bool parses_to(const struct search *search, struct perf_event_attr *attr)
{
	struct named_event e = { 0 };
	struct parse p = { &search->names, search->name, &e };

	if (name_resolve(&p))
		return false;
	*attr = e.event.attr;
	return true;
}

static void add_modifiers(struct search *search)
{
	static const char *const guests[] = { "", "H", "G", "GH" };
	const struct perf_event_attr *attr = &search->attr;
	bool levels = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;
	size_t length = strlen(search->name);
	struct perf_event_attr parsed;

	for (size_t i = 0; i < LENGTH(guests) && !search->found; i++) {
		char letters[16];

		snprintf(letters, sizeof(letters), "%s%s%s%s%s%.*s%s%s",
			 levels && !attr->exclude_user ? "u" : "",
			 levels && !attr->exclude_kernel ? "k" : "",
			 levels && !attr->exclude_hv ? "h" : "", guests[i],
			 attr->exclude_idle ? "I" : "", (int)attr->precise_ip, "ppp",
			 attr->pinned ? "D" : "", attr->exclusive ? "e" : "");
		snprintf(search->name + length, EVENT_NAME_SIZE - length, "%s%s",
			 *letters && search->name[length - 1] != '/' ? ":" : "", letters);
		search->found = parses_to(search, &parsed) && same_modifiers(&parsed, attr);
	}
}

/* @terms are empty, or each starts with a comma. */
static void try_name(struct search *search, const char *head, const char *terms)
{
	struct perf_event_attr parsed;
	char all[PART_SIZE + 2 * TERMS_SIZE];

	if (search->found)
		return;
	snprintf(all, sizeof(all), "%s%s", terms, search->period);
	if (snprintf(search->name, EVENT_NAME_SIZE, *all ? "%s/%s/" : "%s", head, all + 1) <
		    EVENT_NAME_SIZE &&
	    parses_to(search, &parsed) && same_event(&parsed, &search->attr))
		add_modifiers(search);
}

static void try_in_pmu(struct search *search, const struct pmu *pmu, const char *first,
		       const char *rest)
{
	char terms[PART_SIZE + TERMS_SIZE];

	snprintf(terms, sizeof(terms), ",%s%s", first, rest);
	try_name(search, pmu->name, terms);
}

static void try_entry(const struct event_entry *entry, void *context)
{
	struct search *search = context;
	char file[PART_SIZE];

	if (!entry->pmu) {
		try_name(search, entry->name, search->words);
		return;
	}
	snprintf(file, sizeof(file), "%s", strchr(entry->name, '/') + 1);
	file[strcspn(file, "/")] = '\0';
	try_in_pmu(search, entry->pmu, file, "");
}

static void describe_terms(struct search *search)
{
	struct perf_event_attr *attr = &search->attr;
	char *next = search->words;

	for (int i = 1; i < ATTR_WORDS; i++)
		if (*config_word(attr, i))
			next += sprintf(next, ",config%d=%#llx", i,
					(unsigned long long)*config_word(attr, i));
	if (attr->sample_period || attr->freq)
		sprintf(search->period, ",%s=%llu", attr->freq ? "freq" : "period",
			(unsigned long long)attr->sample_period);
}

int event_name_format(char name[EVENT_NAME_SIZE], const struct event_names *names,
		      const struct perf_event_attr *attr)
{
	struct search search = { .names = *names, .name = name };
	const struct pmu *pmu = pmu_of_event(&names->pmus, attr);
	unsigned long long config = attr->config;
	char part[PART_SIZE];

	/* The caller's header may be older than ours. */
	memcpy(&search.attr, attr, MIN(MAX(attr->size, PERF_ATTR_SIZE_VER0), sizeof(*attr)));
	search.names.vendor = NULL;
	describe_terms(&search);

	if (!generic_format(part, sizeof(part), attr->type, config))
		try_name(&search, part, search.words);
	if (pmu && !generic_format(part, sizeof(part), attr->type, config & PERF_HW_EVENT_MASK))
		try_in_pmu(&search, pmu, part, search.words);
	if (!breakpoint_format(part, sizeof(part), &search.attr))
		try_name(&search, part, "");
	if (attr->type == PERF_TYPE_TRACEPOINT)
		tracepoint_visit(names, try_entry, &search);
	if (pmu && !search.found)
		sysfs_visit(pmu, try_entry, &search);
	snprintf(part, sizeof(part), "r%llx", config);
	if (attr->type == PERF_TYPE_RAW && names->pmus.cores < 2)
		try_name(&search, part, search.words);
	if (pmu) {
		char whole[32];

		snprintf(whole, sizeof(whole), "config=%#llx", config);
		try_in_pmu(&search, pmu, whole, search.words);
	}
	try_name(&search, part, search.words);
	if (search.found)
		return 0;
	*name = '\0';
	return fail_with(ENOENT);
}
