/* SPDX-License-Identifier: GPL-2.0 */
/* Included before a test, this makes the preprocessor mark its declarations for declared.awk. */
#include "lib/test.h"

#undef FIXTURE
#define FIXTURE(fixture) DECLARED("fixture", #fixture, "")
#undef FIXTURE_VARIANT_ADD
#define FIXTURE_VARIANT_ADD(fixture, variant) DECLARED("variant", #fixture, #variant)
#undef TEST_F
#define TEST_F(fixture, test) DECLARED("test", #fixture, #test)
#undef TEST
#define TEST(test) TEST_F(global, test)
