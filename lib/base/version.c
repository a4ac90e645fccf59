// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "lib/base/version.h"

#define PART_BITS 16
#define PART_MASK 0xffff

/* The parts that are left out count as @absent. Returns the rest of @text. */
static const char *parse(const char *text, unsigned int absent, u64 *version)
{
	bool more = isdigit((unsigned char)*text);

	*version = 0;
	for (int part = 0; part < 3; part++) {
		char *end;

		*version <<= PART_BITS;
		if (!more) {
			*version |= absent;
			continue;
		}
		*version |= strtoul(text, &end, 10) & PART_MASK;
		more = part < 2 && end[0] == '.' && isdigit((unsigned char)end[1]);
		text = end + more;
	}
	return text + strspn(text, " \t");
}

u64 version_parse(const char *text)
{
	u64 version;

	parse(text, 0, &version);
	return version;
}

u64 version_series(u64 version)
{
	return version & ~(u64)PART_MASK;
}

/* Debian calls its 6.1.197 "6.1.0-NN", and has the true version in the build's description. */
u64 version_of_kernel(const char *release, const char *build)
{
	const char *debian = strstr(build, " Debian ");
	u64 version = version_parse(release);
	u64 package = debian ? version_parse(debian + strlen(" Debian ")) : 0;

	return version_series(package) == version ? package : version;
}

bool version_parse_range(const char *text, struct range *range)
{
	const char *rest = parse(text, 0, &range->min), *upper = skip_prefix(rest, "..");

	rest = parse(upper ? upper + strspn(upper, " \t") : text, PART_MASK, &range->max);
	return !*rest && range->min <= range->max;
}

const char *version_format(char text[VERSION_TEXT], u64 version)
{
	int length = sprintf(text, "%llu.%llu", version >> 2 * PART_BITS & PART_MASK,
			     version >> PART_BITS & PART_MASK);

	if (version & PART_MASK)
		sprintf(text + length, ".%llu", version & PART_MASK);
	return text;
}
