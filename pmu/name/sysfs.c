// SPDX-License-Identifier: GPL-2.0
/* The events that a PMU's driver advertises. */
#include <dirent.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>

#include "pmu/name/internal.h"

void dir_visit(file_visitor *visit, void *context, const char *format, ...)
{
	struct dirent **entries = NULL;
	int count;

	FORMAT_PATH(path, format);
	count = scandir(path, &entries, NULL, alphasort);
	for (int i = 0; i < count; i++) {
		if (name_is_file_name(entries[i]->d_name))
			visit(entries[i]->d_name, context);
		free(entries[i]);
	}
	free(entries);
}

/* A name must not escape its directory. */
bool name_is_file_name(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/') && strlen(name) <= NAME_MAX;
}

static void match_any_case(const char *file, void *wanted)
{
	if (!strcasecmp(file, wanted))
		strcpy(wanted, file);
}

bool sysfs_find(const struct pmu *pmu, const char *dir, const char *name, char file[NAME_MAX + 1])
{
	if (!name_is_file_name(name) || !sysfs_is_event(name))
		return false;
	strcpy(file, name);
	if (pmu_file_exists("%s/%s/%s", pmu->path, dir, file))
		return true;
	dir_visit(match_any_case, file, "%s/%s", pmu->path, dir);
	return pmu_file_exists("%s/%s/%s", pmu->path, dir, file);
}

/* Files with these suffixes are attributes of an event. */
bool sysfs_is_event(const char *file)
{
	static const char *const suffixes[] = { ".unit", ".scale", ".per-pkg", ".snapshot" };
	const char *suffix = strrchr(file, '.');

	for (size_t i = 0; suffix && i < LENGTH(suffixes); i++)
		if (!strcasecmp(suffix, suffixes[i]))
			return false;
	return true;
}

/* The kernel writes a decimal point, whatever the caller's locale wants. */
static double parse_scale(const char *text)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	double scale = plain ? strtod_l(text, NULL, plain) : 0;

	if (plain)
		freelocale(plain);
	return scale;
}

void sysfs_read_unit(const struct pmu *pmu, const char *file, char unit[EVENT_UNIT_SIZE],
		     double *scale)
{
	char text[128];

	*scale = 1;
	if (!pmu_file_read_event(text, sizeof(text), "%s/events/%s.scale", pmu->path, file))
		*scale = parse_scale(text);
	/* A count in no unit is better than one in the wrong unit. */
	if (!isfinite(*scale) || *scale <= 0) {
		*scale = 1;
		*unit = '\0';
	} else if (pmu_file_read_event(unit, EVENT_UNIT_SIZE, "%s/events/%s.unit", pmu->path,
				       file)) {
		*unit = '\0';
	}
}

struct walk {
	const struct pmu *pmu;
	event_visitor *visit;
	void *context;
};

static void visit_event(const char *file, void *context)
{
	char name[EVENT_NAME_SIZE], terms[EVENT_NAME_SIZE], unit[EVENT_UNIT_SIZE];
	const struct walk *walk = context;
	struct event_entry entry = { EVENT_SYSFS, name, NULL, terms, unit, .pmu = walk->pmu };

	if (!sysfs_is_event(file))
		return;
	snprintf(name, sizeof(name), "%s/%s/", walk->pmu->name, file);
	if (pmu_file_read_event(terms, sizeof(terms), "%s/events/%s", walk->pmu->path, file))
		*terms = '\0';
	sysfs_read_unit(walk->pmu, file, unit, &entry.scale);
	walk->visit(&entry, walk->context);
}

void sysfs_visit(const struct pmu *pmu, event_visitor *visit, void *context)
{
	dir_visit(visit_event, &(struct walk) { pmu, visit, context }, "%s/events", pmu->path);
}
