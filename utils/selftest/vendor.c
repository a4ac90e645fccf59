// SPDX-License-Identifier: GPL-2.0
/* Vendor events have the attributes that libpfm itself gives, with the PMU forced. */
#include "kselftest_harness.h"

#include "lib/base/util.h"
#include "utils/selftest/lib/names.h"

#if defined(HAVE_LIBPFM) && (defined(__x86_64__) || defined(__aarch64__))

#include <perfmon/pfmlib_perf_event.h>

FIXTURE(vendor)
{
	struct event_names names;
	unsigned int agreed, differed;
};

FIXTURE_VARIANT(vendor)
{
	const char *model, *event;
};

/* clang-format off */
#ifdef __x86_64__
FIXTURE_VARIANT_ADD(vendor, skylake) { "skl", "INST_RETIRED:ANY_P" };
FIXTURE_VARIANT_ADD(vendor, sapphire_rapids) { "spr", "INST_RETIRED:ANY_P" };
FIXTURE_VARIANT_ADD(vendor, zen3) { "amd64_fam19h_zen3", "RETIRED_INSTRUCTIONS" };
#else
FIXTURE_VARIANT_ADD(vendor, cortex_a57) { "arm_ac57", "L1D_CACHE_REFILL" };
FIXTURE_VARIANT_ADD(vendor, neoverse_n1) { "arm_n1", "L1D_CACHE_REFILL" };
#endif
/* clang-format on */

FIXTURE_SETUP(vendor)
{
	setenv("LIBPFM_FORCE_PMU", variant->model, 1);
	event_names_init(&self->names, NULL);
}

FIXTURE_TEARDOWN(vendor)
{
	event_names_free(&self->names);
	event_vendor_release();
}

static void compare(FIXTURE_DATA(vendor) * self, const char *name)
{
	struct event theirs;
	pfm_perf_encode_arg_t request = { .attr = &theirs.attr, .size = sizeof(request) };
	struct event_list list;
	bool we_can, they_can;

	event_init(&theirs, 0);
	we_can = !event_list_parse(&list, &self->names, name, NULL);
	they_can = !pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT,
					      &request);
	theirs.attr.size = sizeof(theirs.attr);
	if (we_can != they_can ||
	    (we_can && (memcmp(list.events->event.attr_padding, theirs.attr_padding,
			       sizeof(theirs.attr_padding)) != 0 ||
			!prints_and_parses_back(&self->names, &theirs)))) {
		printf("# %s differs\n", name);
		self->differed++;
	} else {
		self->agreed += we_can;
	}
	event_list_free(&list);
}

static void compare_entry(const struct event_entry *entry, void *self)
{
	static const char *const endings[] = { "", ":u", ":k", ":u:k", ":c=2:i", ":period=1000" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		char *name = xasprintf("%s%s", entry->name, endings[i]);

		compare(self, name);
		free(name);
	}
}

TEST_F(vendor, each_event_and_mask_agrees)
{
	event_names_visit(&self->names, EVENT_VENDOR | EVENT_MASK, compare_entry, self);
	printf("# %u spellings agree on %s\n", self->agreed, variant->model);
	fflush(stdout);
	EXPECT_EQ(0, self->differed);
	EXPECT_LT(100, self->agreed);
}

static int encode(const char *event, const char *ending, struct event *e, struct event_error *error)
{
	char name[128];

	snprintf(name, sizeof(name), "%s%s", event, ending);
	return event_init_by_name(e, name, error);
}

TEST_F(vendor, takes_our_modifiers_and_gives_our_errors)
{
	struct event_error error;
	struct event e;

	ASSERT_EQ(0, encode(variant->event, ":kD", &e, &error));
	EXPECT_TRUE(e.attr.pinned && e.attr.exclude_user && !e.attr.exclude_kernel);
	EXPECT_EQ(-1, encode(variant->event, ":NO_SUCH_MASK", &e, &error));
	EXPECT_EQ(EVENT_UNKNOWN, error.kind);
	EXPECT_NE(NULL, strstr(error.message, "'NO_SUCH_MASK'"));
	EXPECT_EQ(-1, encode(variant->event, ":period=0", &e, &error));
	EXPECT_EQ(EVENT_CANNOT_ENCODE, error.kind);
	EXPECT_EQ(-1, encode("X", variant->event, &e, &error));
	EXPECT_EQ(0, strcasecmp(variant->event, error.nearest));
}

TEST_F(vendor, binds_to_the_pmu_at_hand)
{
	struct pmu cores[] = { { .name = "little", .type = 8, .core = true },
			       { .name = "big", .type = 9, .core = true } };
	struct event_names names = self->names;
	struct event_list list;

	names.pmus = (struct pmu_list) { .pmus = cores, .count = 2, .cores = 2 };
	names.core = &cores[1];
	cores[0].path = cores[1].path = "/nowhere";
	ASSERT_EQ(0, event_list_parse(&list, &names, variant->event, NULL));
	EXPECT_EQ(9, list.events->event.attr.type);
	event_list_free(&list);
}

TEST_F(vendor, starts_on_first_use_and_is_released)
{
	struct event e;

	ASSERT_EQ(0, event_init_by_name(&e, "cycles:u", NULL));
	for (int round = 0; round < 2; round++) {
		EXPECT_EQ(PFM_ERR_NOINIT, pfm_find_event(variant->event));
		EXPECT_EQ(0, event_init_by_name(&e, variant->event, NULL));
		EXPECT_LE(0, pfm_find_event(variant->event));
		event_vendor_release();
	}
}

#else

TEST(vendor_events)
{
	SKIP(return, "needs libpfm4-dev, on x86-64 or arm64");
}

#endif

TEST_HARNESS_MAIN
