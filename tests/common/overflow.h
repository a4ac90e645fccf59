/* SPDX-License-Identifier: GPL-2.0 */
/* Fixtures for the rules that hold for every source that can overflow. */
#ifndef TESTS_COMMON_OVERFLOW_H
#define TESTS_COMMON_OVERFLOW_H

#include "lib/source/trace.h"
#include "lib/test.h"

/* SOURCE_FIXTURE(), for a list that includes the TRACE_SOURCES. */
/* clang-format off */
#define OVERFLOW_FIXTURE(fixture, sources)		\
	FIXTURE(fixture) {};				\
	FIXTURE_SOURCES(fixture, sources);		\
	FIXTURE_SETUP(fixture)				\
	{						\
		source_need_time_to_close(variant->source); \
		source_use(variant->source);		\
	}						\
	FIXTURE_TEARDOWN(fixture) {}			\
	FIXTURE_DATA(fixture)
/* clang-format on */

#endif
