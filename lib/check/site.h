/* SPDX-License-Identifier: GPL-2.0 */
/* The place of a check in the source. */
#ifndef LIB_CHECK_SITE_H
#define LIB_CHECK_SITE_H

#include "lib/base/util.h"

struct site {
	const char *file;
	int line;
	/* The expression under test. */
	const char *text;
};

#define SITE(text) (&(const struct site) { __FILE__, __LINE__, text })

/* "&self->leader" reads better as "leader". */
static inline const char *site_subject(const char *text)
{
	text += text[0] == '&';
	return skip_prefix(text, "self->") ?: text;
}

#endif
