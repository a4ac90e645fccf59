// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "pmu/cpus.h"
#include "pmu/internal.h"

#define WORD_BITS (8 * (int)sizeof(unsigned long))
#define WORDS (CPU_MASK_BITS / WORD_BITS)

void cpu_mask_add(struct cpu_mask *mask, int cpu)
{
	mask->words[cpu / WORD_BITS] |= 1UL << cpu % WORD_BITS;
}

void cpu_mask_intersect(struct cpu_mask *mask, const struct cpu_mask *other)
{
	for (int i = 0; i < WORDS; i++)
		mask->words[i] &= other->words[i];
}

bool cpu_mask_has(const struct cpu_mask *mask, int cpu)
{
	return cpu >= 0 && cpu < CPU_MASK_BITS &&
	       mask->words[cpu / WORD_BITS] >> cpu % WORD_BITS & 1;
}

int cpu_mask_count(const struct cpu_mask *mask)
{
	int count = 0;

	for (int i = 0; i < WORDS; i++)
		count += __builtin_popcountl(mask->words[i]);
	return count;
}

int cpu_mask_next(const struct cpu_mask *mask, int cpu)
{
	for (cpu++; cpu < CPU_MASK_BITS; cpu += WORD_BITS - cpu % WORD_BITS) {
		unsigned long rest = mask->words[cpu / WORD_BITS] >> cpu % WORD_BITS;

		if (rest)
			return cpu + __builtin_ctzl(rest);
	}
	return -1;
}

/* Consumes a number and the spaces around it. */
static int parse_cpu(const char **list)
{
	unsigned long cpu;
	char *end;

	*list += strspn(*list, " ");
	if (!isdigit((unsigned char)**list))
		return fail_with(EINVAL);
	cpu = strtoul(*list, &end, 10);
	*list = end + strspn(end, " ");
	return cpu < CPU_MASK_BITS ? (int)cpu : fail_with(ERANGE);
}

int cpu_mask_parse(struct cpu_mask *mask, const char *list)
{
	memset(mask, 0, sizeof(*mask));
	/* A PMU whose CPUs are all offline lists none. */
	if (!*list)
		return 0;
	for (;; list++) {
		int first = parse_cpu(&list), last = first;

		if (first >= 0 && *list == '-') {
			list++;
			last = parse_cpu(&list);
		}
		if (last < 0)
			return -1;
		if (last < first)
			return fail_with(EINVAL);
		while (first <= last)
			cpu_mask_add(mask, first++);
		if (*list != ',')
			return *list ? fail_with(EINVAL) : 0;
	}
}
