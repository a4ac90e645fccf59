// SPDX-License-Identifier: GPL-2.0
#include "lib/base/clock.h"
#include "lib/check/expect.h"
#include "lib/source/profile.h"

/* Noise only adds, so the least of a few runs has none. */
#define RUNS 3
#define SIZES 3
/* Counts are in proportion if their ratios differ by no more than this part. */
#define PROPORTION 0.25
/* Fewer events than this are in proportion by chance. */
#define MIN_LINEAR_COUNT 8
/* An event follows an activity if it comes this many times as fast there as in most. */
#define STANDS_OUT 4

static bool is_near(double value, double other, double part)
{
	return MAX(value, other) - MIN(value, other) <= part * MAX(value, other);
}

/* A slope is free of the overhead of the reads. */
static struct slope measure(struct event *e, const struct activity *activity)
{
	double counts[SIZES], times[SIZES], first, second;

	for (int run = 0; run < RUNS; run++) {
		for (int size = 0; size < SIZES; size++) {
			u64 before, start, ns, count;

			ASSERT_OK(event_read(e));
			before = e->result.value;
			start = wall_ns();
			activity->work((size + 1) * activity->iterations);
			ns = wall_ns() - start;
			ASSERT_OK(event_read(e));
			count = saturating_sub(e->result.value, before);
			if (run && count >= counts[size])
				continue;
			counts[size] = count;
			times[size] = ns;
		}
	}
	first = counts[1] - counts[0];
	second = counts[2] - counts[1];
	return (struct slope) { MAX(first + second, 0) / 2, MAX(times[2] - times[0], 2) / 2,
				first >= MIN_LINEAR_COUNT && is_near(first, second, PROPORTION) };
}

/* How much of @quantity the activity has, or -1. An event may leave out the kernel's time. */
static double amount(const struct profile *profile, int i, enum quantity quantity)
{
	if (quantity != OF_FAULTS && quantity != OF_SWITCHES && !activity_is_exact(&activities[i]))
		return -1;
	if (quantity == OF_TIME)
		return profile->slopes[i].ns;
	return activities[i].per_iteration[quantity] * activities[i].iterations;
}

/* Whether the counts are a multiple of @quantity in all activities, or equal to it if @exact. */
static bool fits(const struct profile *profile, enum quantity quantity, bool exact)
{
	double factor = 0, least = 0;

	for (int i = 0; i < ACTIVITIES; i++) {
		double known = amount(profile, i, quantity), count = profile->slopes[i].count;

		if (known <= 0)
			continue;
		factor = factor ?: count / known;
		least = least ? MIN(least, count) : count;
		if (!count || !is_near(count / known, exact ? 1 : factor,
				       exact ? 1.0 / INSTRUCTIONS_PER_INTERRUPT : PROPORTION))
			return false;
	}
	for (int i = 0; i < ACTIVITIES; i++)
		if (!amount(profile, i, quantity) &&
		    profile->slopes[i].count > (exact ? 0 : least * PROPORTION))
			return false;
	return !exact || quantity != OF_TIME;
}

static bool try_quantity(struct profile *profile, enum quantity quantity, bool exact)
{
	if (quantity == QUANTITIES || !fits(profile, quantity, exact))
		return false;
	profile->behaviour = exact ? "counts exactly" : "counts in proportion";
	profile->follows = quantity_names[quantity];
	return true;
}

static double rate_in(const struct profile *profile, int i)
{
	return profile->slopes[i].count / profile->slopes[i].ns;
}

static void follow_an_activity(struct profile *profile)
{
	int top = 0, far_below = 0;

	for (int i = 1; i < ACTIVITIES; i++)
		top = rate_in(profile, i) > rate_in(profile, top) ? i : top;
	for (int i = 0; i < ACTIVITIES; i++)
		far_below += STANDS_OUT * rate_in(profile, i) < rate_in(profile, top);
	profile->behaviour = "moves";
	if (far_below <= ACTIVITIES / 2) {
		profile->follows = rate_in(profile, top) ? "most workloads" : "no workload";
		return;
	}
	profile->follows = activities[top].name;
	if (profile->slopes[top].is_linear)
		profile->behaviour = "counts in proportion";
}

static void classify(struct profile *profile, enum quantity expected)
{
	if (try_quantity(profile, expected, true) || try_quantity(profile, expected, false))
		return;
	for (int exact = 1; exact >= 0; exact--)
		for (int quantity = 0; quantity < QUANTITIES; quantity++)
			if (try_quantity(profile, quantity, exact))
				return;
	follow_an_activity(profile);
}

struct profile event_profile(struct event *e, enum quantity expected)
{
	struct profile profile = { 0 };

	for (int i = 0; i < ACTIVITIES; i++)
		profile.slopes[i] = measure(e, &activities[i]);
	classify(&profile, expected);
	return profile;
}
