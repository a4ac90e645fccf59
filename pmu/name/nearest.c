// SPDX-License-Identifier: GPL-2.0
/* Guessing what a mistyped name meant. */
#include <ctype.h>
#include <sys/param.h>

#include "pmu/name/internal.h"

#define COMPARED 96

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* An edit inserts, drops or replaces a letter, or swaps two neighbours. Gives up at @limit. */
static size_t edit_distance(const char *a, const char *b, size_t limit)
{
	size_t rows = strnlen(a, COMPARED), columns = strnlen(b, COMPARED);
	unsigned char cost[COMPARED + 1][COMPARED + 1];

	if (MAX(rows, columns) - MIN(rows, columns) >= limit)
		return limit;
	for (size_t i = 0; i <= rows; i++) {
		size_t row_min = i;

		for (size_t j = 0; j <= columns; j++) {
			size_t best = i + j;

			if (i && j) {
				best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
				best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
			}
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1U);
			cost[i][j] = best;
			row_min = MIN(row_min, best);
		}
		if (row_min >= limit)
			return limit;
	}
	return cost[rows][columns];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
	size_t to_beat = *nearest->name ? nearest->distance : COMPARED + 1;
	size_t distance = edit_distance(nearest->wanted, name, to_beat);

	if (distance >= to_beat || strlen(name) >= sizeof(nearest->name))
		return;
	nearest->distance = distance;
	strcpy(nearest->name, name);
}
