/* SPDX-License-Identifier: GPL-2.0 */
/* The same numbers in each run. Each case is a process, and starts from the seed. */
#ifndef UTILS_SELFTEST_LIB_RANDOM_H
#define UTILS_SELFTEST_LIB_RANDOM_H

#include <stdint.h>
#include <stdlib.h>

static inline uint64_t random_word(void)
{
	static unsigned short seed[3] = { 1 };
	uint64_t high = (uint32_t)jrand48(seed);

	return high << 32 | (uint32_t)jrand48(seed);
}

static inline size_t random_below(size_t limit)
{
	return (random_word() >> 16) % limit;
}

/* Each length is as likely as the others, and so are the numbers just below 2^64. */
static inline uint64_t random_magnitude(void)
{
	uint64_t number = random_word();

	number >>= random_below(64);
	return random_below(4) ? number : ~number;
}

#endif
