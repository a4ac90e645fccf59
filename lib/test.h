/* SPDX-License-Identifier: GPL-2.0 */
/* What a test includes. */
#ifndef LIB_TEST_H
#define LIB_TEST_H

#include <stdint.h>

#include "lib/harness/kselftest.h"
#include "lib/source/lists.h"
#include "lib/suite.h"

/* clang-format off */
#define SOURCE_VARIANT(fixture, name) \
	FIXTURE_VARIANT_ADD(fixture, name) { .source = &source_##name };

/* Runs a fixture's tests on each of @sources, as variant->source. */
#define FIXTURE_SOURCES(fixture, sources)	\
	FIXTURE_VARIANT(fixture) {		\
		const struct source *source;	\
	};					\
	sources(SOURCE_VARIANT, fixture) FIXTURE_DATA(fixture)

/* A whole fixture, for tests that share nothing but their sources. */
#define SOURCE_FIXTURE(fixture, sources)	\
	FIXTURE(fixture) {};			\
	FIXTURE_SOURCES(fixture, sources);	\
	FIXTURE_SETUP(fixture)			\
	{					\
		source_use(variant->source);	\
	}					\
	FIXTURE_TEARDOWN(fixture) {}		\
	FIXTURE_DATA(fixture)
/* clang-format on */

#endif
