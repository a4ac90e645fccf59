// SPDX-License-Identifier: GPL-2.0
/* Vendor events and their unit masks. Only this file knows libpfm. */
#include "pmu/name/internal.h"

#ifdef HAVE_LIBPFM

#include <perfmon/pfmlib_perf_event.h>
#include <pthread.h>

#define LAYER PFM_OS_PERF_EVENT_EXT
/* libpfm has its own meaning for the other letters. */
#define SHARED_MODIFIERS "ukhGHIpD"

/* libpfm keeps global state, and no lock. A visitor may parse, so this lock is recursive. */
static pthread_mutex_t lock;
static bool started;

static void make_lock(void)
{
	pthread_mutexattr_t nesting;

	pthread_mutexattr_init(&nesting);
	pthread_mutexattr_settype(&nesting, PTHREAD_MUTEX_RECURSIVE);
	pthread_mutex_init(&lock, &nesting);
}

static void take_lock(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_lock);
	pthread_mutex_lock(&lock);
}

/* Takes the lock. If pfm_initialize() fails, each later libpfm call reports it. */
static void enter(void)
{
	take_lock();
	if (!started)
		started = pfm_initialize() == PFM_SUCCESS;
}

void event_vendor_release(void)
{
	take_lock();
	if (started)
		pfm_terminate();
	started = false;
	pthread_mutex_unlock(&lock);
}

/* The generic events, which libpfm has too, are not vendor events. */
static bool get_model(pfm_pmu_t id, pfm_pmu_info_t *model)
{
	*model = (pfm_pmu_info_t) { .size = sizeof(*model) };
	return !pfm_get_pmu_info(id, model) && model->type != PFM_PMU_TYPE_OS_GENERIC;
}

static bool get_event(int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t) { .size = sizeof(*event) };
	return index >= 0 && !pfm_get_event_info(index, LAYER, event);
}

static bool get_mask(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *mask)
{
	*mask = (pfm_event_attr_info_t) { .size = sizeof(*mask) };
	return !pfm_get_event_attr_info(event->idx, index, LAYER, mask) &&
	       mask->type == PFM_ATTR_UMASK;
}

static struct nearest nearest_mask(const pfm_event_info_t *event, const char *word)
{
	struct nearest nearest = { .wanted = word };
	pfm_event_attr_info_t mask;

	for (int i = 0; i < event->nattrs; i++)
		if (get_mask(event, i, &mask))
			nearest_offer(&nearest, mask.name);
	return nearest;
}

static bool is_mask(const pfm_event_info_t *event, const char *word)
{
	return !strcasecmp(nearest_mask(event, word).name, word);
}

/* Where the masks and modifiers start, in "MODEL::EVENT:MASK" or "EVENT.MASK". */
static size_t event_length(const char *name)
{
	const char *model_end = strstr(name, "::"), *event = model_end ? model_end + 2 : name;

	return event - name + strcspn(event, ":.");
}

/* libpfm does not report which word is wrong: find the first that pfm_find_event() rejects. */
static int unknown_word(const struct parse *p, const pfm_event_info_t *event, char *name)
{
	char *rest = name + event_length(name), *word, probe[EVENT_NAME_SIZE + 32];
	struct nearest nearest;

	*rest++ = '\0';
	do {
		word = strsep(&rest, ":");
		snprintf(probe, sizeof(probe), "%s:%s", name, word);
	} while (rest && pfm_find_event(probe) != PFM_ERR_ATTR);
	nearest = nearest_mask(event, word);
	return name_unknown(p, &nearest, "it is not a unit mask or modifier of the event");
}

static int explain_absent_model(const struct parse *p, const char *name)
{
	pfm_pmu_info_t model;

	for (pfm_pmu_t id = 0; id < PFM_PMU_MAX; id++)
		if (get_model(id, &model) && !model.is_present &&
		    !strncasecmp(name, model.name, strlen(model.name)) &&
		    !strncmp(name + strlen(model.name), "::", 2))
			return name_cannot_encode(
				p,
				"this machine has no %s PMU; LIBPFM_FORCE_PMU=%s pretends it has",
				model.name, model.name);
	return NO_MATCH;
}

/* Moves our modifiers from the end of @name to @ours, but leaves libpfm the levels. */
static void split_modifiers(const pfm_event_info_t *event, char *name, char *ours)
{
	char levels[sizeof(":u:k:h")] = "", *colon;

	while ((colon = strrchr(name + event_length(name), ':')) && colon[1] &&
	       !colon[1 + strspn(colon + 1, SHARED_MODIFIERS)] && !is_mask(event, colon + 1)) {
		strcat(ours, colon + 1);
		*colon = '\0';
	}
	for (const char *level = "ukh"; *level; level++) {
		char *found = strchr(ours, *level);

		if (found) {
			memmove(found, found + 1, strlen(found));
			sprintf(levels + strlen(levels), ":%c", *level);
		}
	}
	strcat(name, levels);
}

static int encode(struct parse *p, const char *text)
{
	struct perf_event_attr *attr = &p->out->event.attr;
	pfm_perf_encode_arg_t request = { .attr = attr, .size = sizeof(request) };
	char name[EVENT_NAME_SIZE + 8], ours[EVENT_NAME_SIZE] = "";
	pfm_event_info_t event;
	pfm_pmu_info_t model;
	int result;

	snprintf(name, sizeof(name), "%.*s", (int)event_length(text), text);
	if (!get_event(pfm_find_event(name), &event))
		return explain_absent_model(p, text);
	split_modifiers(&event, strcpy(name, text), ours);
	result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, LAYER, &request);
	attr->size = sizeof(*attr);
	if (result && !get_model(event.pmu, &model))
		return NO_MATCH;
	if (result == PFM_ERR_ATTR && name[event_length(name)])
		return unknown_word(p, &event, name);
	if (result == PFM_ERR_NOMEM)
		return event_error_no_memory(p->error, text);
	if (result)
		return name_cannot_encode(p, "%s", pfm_strerror(result));
	p->out->description = event.desc;
	p->out->from_vendor = true;
	p->out->levels_given = attr->exclude_user || attr->exclude_kernel;
	return *ours ? name_apply_modifiers(p, ours, true) : 0;
}

static int resolve(struct parse *p, const char *name)
{
	int result;

	enter();
	result = encode(p, name);
	pthread_mutex_unlock(&lock);
	return result;
}

static void visit_model(const pfm_pmu_info_t *model, unsigned int kinds, event_visitor *visit,
			void *context)
{
	pfm_event_attr_info_t mask;
	char name[EVENT_NAME_SIZE];
	pfm_event_info_t event;

	for (int index = model->first_event; get_event(index, &event);
	     index = pfm_get_event_next(index)) {
		int length = snprintf(name, sizeof(name), "%s::%s", model->name, event.name);

		if (kinds & EVENT_VENDOR)
			visit(&(struct event_entry) { EVENT_VENDOR, name, NULL, event.desc, "", 1 },
			      context);
		for (int i = 0; kinds & EVENT_MASK && i < event.nattrs; i++) {
			if (!get_mask(&event, i, &mask))
				continue;
			snprintf(name + length, sizeof(name) - length, ":%s", mask.name);
			visit(&(struct event_entry) { EVENT_MASK, name, NULL, mask.desc, "", 1 },
			      context);
		}
	}
}

static void visit_all(unsigned int kinds, event_visitor *visit, void *context)
{
	pfm_pmu_info_t model;

	enter();
	for (pfm_pmu_t id = 0; id < PFM_PMU_MAX; id++)
		if (get_model(id, &model) && model.is_present)
			visit_model(&model, kinds, visit, context);
	pthread_mutex_unlock(&lock);
}

static const char *unavailable_reason(void)
{
	bool found = false;
	pfm_pmu_info_t model;

	enter();
	for (pfm_pmu_t id = 0; id < PFM_PMU_MAX; id++)
		found |= get_model(id, &model) && model.is_present;
	pthread_mutex_unlock(&lock);
	return found ? NULL : "libpfm has no vendor events for this processor";
}

#else

void event_vendor_release(void)
{
}

static int resolve(struct parse *p, const char *name)
{
	return NO_MATCH;
}

static void visit_all(unsigned int kinds, event_visitor *visit, void *context)
{
}

static const char *unavailable_reason(void)
{
	return "vendor events need libpfm4: install libpfm4-dev, and build again";
}

#endif

void event_names_init(struct event_names *names, const char *sysfs)
{
	static const struct event_vendor libpfm = { resolve, visit_all, unavailable_reason };

	event_names_init_plain(names, sysfs);
	names->vendor = &libpfm;
}
