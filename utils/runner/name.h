/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a case's name, AREA/BINARY:fixture.variant.test. */
#ifndef UTILS_RUNNER_NAME_H
#define UTILS_RUNNER_NAME_H

#include "lib/base/util.h"

/* The length of the AREA/BINARY part. */
static inline int binary_length(const char *name)
{
	return strcspn(name, ":");
}

static inline bool in_same_binary(const char *name, const char *other)
{
	return !strncmp(name, other, binary_length(name) + 1);
}

static inline bool in_same_area(const char *name, const char *other)
{
	return !strncmp(name, other, strcspn(name, "/") + 1);
}

/* Where the variant is, or would be in a name without one. */
static inline const char *name_variant(const char *name, size_t *length)
{
	const char *variant = strchrnul(name + binary_length(name), '.');

	variant += !!*variant;
	*length = strchr(variant, '.') ? strcspn(variant, ".") : 0;
	return variant;
}

/* Whether the names differ in the variant at most. */
static inline bool is_same_rule(const char *name, const char *other)
{
	size_t length, other_length;
	const char *variant = name_variant(name, &length);
	const char *other_variant = name_variant(other, &other_length);

	return !strncmp(name, other, variant - name) &&
	       !strcmp(variant + length, other_variant + other_length);
}

#endif
