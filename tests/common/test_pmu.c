// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tests/common/test_pmu.h"

#define CONTROL "/sys/kernel/test_pmu/"

void event_init_test_pmu(struct event *e, const char *pmu_name, u64 config)
{
	const struct pmu *pmu = pmu_find(machine_pmus(), pmu_name);

	REQUIRE(perf);
	if (!pmu)
		case_skip("needs " NEEDS_TEST_PMU);
	if (access(CONTROL "action", W_OK))
		case_skip("needs root, to drive the test PMU");
	target_enter(false);
	event_init_opts(e, config, pmu->type, pmu->name);
	e->attr.disabled = 1;
}

void event_init_test_sampler(struct event *e, unsigned int counter, u64 sample_type)
{
	event_init_test_pmu(e, "test_sampler", 0);
	e->attr.config2 = counter;
	e->attr.sample_period = 1;
	e->attr.sample_type = sample_type;
}

static void act(const char *action, size_t amount, uintptr_t where)
{
	char text[64];

	snprintf(text, sizeof(text), "%s %zu %llx", action, amount, (u64)where);
	ASSERT_OK(system_write(CONTROL "action", text));
}

void test_pmu_trace(size_t bytes, const void *address)
{
	act("trace", bytes, (uintptr_t)address);
}

void test_pmu_overflow(unsigned int counter)
{
	act("overflow", 1, counter);
}

void test_pmu_lose(unsigned int counter, unsigned int samples)
{
	act("lose", samples, counter);
}

void test_pmu_count(unsigned int units)
{
	act("count", units, 0);
}

void test_pmu_set_registered(bool registered)
{
	ASSERT_OK(system_set(CONTROL "registered", "%d", registered));
}
