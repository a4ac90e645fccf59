// SPDX-License-Identifier: GPL-2.0
/* CACHE[-OPERATION][-RESULT], in perf's spellings. A word's index is its code in the ABI. */
#include "pmu/name/internal.h"

#define SPELLINGS 5
#define MISS PERF_COUNT_HW_CACHE_RESULT_MISS

typedef const char *const spellings[SPELLINGS];

static spellings caches[] = {
	{ "L1-dcache", "l1-d", "l1d", "L1-data" },
	{ "L1-icache", "l1-i", "l1i", "L1-instruction" },
	{ "LLC", "L2" },
	{ "dTLB", "d-tlb", "Data-TLB" },
	{ "iTLB", "i-tlb", "Instruction-TLB" },
	{ "branch", "branches", "bpu", "btb", "bpc" },
	{ "node" },
};

static spellings operations[] = {
	{ "load", "loads", "read" },
	{ "store", "stores", "write" },
	{ "prefetch", "prefetches", "speculative-read", "speculative-load" },
};

static spellings results[] = {
	{ "refs", "Reference", "ops", "access" },
	{ "misses", "miss" },
};

#define DESCRIBE(cache) { "Accesses of " cache, "Misses of " cache }

static const char *const descriptions[][LENGTH(results)] = {
	DESCRIBE("the first-level data cache"), DESCRIBE("the first-level instruction cache"),
	DESCRIBE("the last-level cache"),	DESCRIBE("the data TLB"),
	DESCRIBE("the instruction TLB"),	DESCRIBE("the branch predictor"),
	DESCRIBE("the local node's memory"),
};

static bool has_operation(unsigned int cache, unsigned int operation)
{
	if (cache == PERF_COUNT_HW_CACHE_ITLB || cache == PERF_COUNT_HW_CACHE_BPU)
		return operation == PERF_COUNT_HW_CACHE_OP_READ;
	return cache != PERF_COUNT_HW_CACHE_L1I || operation != PERF_COUNT_HW_CACHE_OP_WRITE;
}

/* Moves @text past one of the words and returns its index, or returns -1. */
static int take_word(const char **text, spellings *words, size_t count)
{
	for (size_t index = 0; index < count; index++) {
		for (size_t i = 0; i < SPELLINGS && words[index][i]; i++) {
			size_t length = strlen(words[index][i]);

			if (!strncasecmp(*text, words[index][i], length) &&
			    (!(*text)[length] || (*text)[length] == '-')) {
				*text += length;
				return index;
			}
		}
	}
	return -1;
}

int cache_resolve(struct parse *p, const char *name)
{
	int cache = take_word(&name, caches, LENGTH(caches)), operation = -1, result = -1;

	if (cache < 0)
		return NO_MATCH;
	while (*name++) {
		if (operation < 0) {
			operation = take_word(&name, operations, LENGTH(operations));
			if (operation >= 0)
				continue;
		}
		if (result >= 0)
			return NO_MATCH;
		result = take_word(&name, results, LENGTH(results));
		if (result < 0)
			return NO_MATCH;
	}
	if (operation < 0)
		operation = PERF_COUNT_HW_CACHE_OP_READ;
	if (!has_operation(cache, operation))
		return name_cannot_encode(p, "%s has no %s", caches[cache][0],
					  operations[operation][1]);
	p->out->event.attr.type = PERF_TYPE_HW_CACHE;
	p->out->event.attr.config = cache | operation << 8 | (result == MISS) << 16;
	p->out->description = descriptions[cache][result == MISS];
	return 0;
}

int cache_format(char *name, size_t size, unsigned long long config)
{
	unsigned long long cache = config & 0xff, operation = config >> 8 & 0xff,
			   result = config >> 16;

	if (cache >= LENGTH(caches) || operation >= LENGTH(operations) || result > MISS ||
	    !has_operation(cache, operation))
		return NO_MATCH;
	snprintf(name, size, "%s-%s%s", caches[cache][0], operations[operation][result != MISS],
		 result == MISS ? "-misses" : "");
	return 0;
}

void cache_visit(event_visitor *visit, void *context)
{
	for (size_t cache = 0; cache < LENGTH(caches); cache++) {
		for (size_t i = 0; i < LENGTH(operations) * LENGTH(results); i++) {
			size_t operation = i / LENGTH(results), result = i % LENGTH(results);
			char name[32];

			if (!cache_format(name, sizeof(name),
					  cache | operation << 8 | result << 16))
				visit(&(struct event_entry) { EVENT_CACHE, name, NULL,
							      descriptions[cache][result], "", 1 },
				      context);
		}
	}
}
