// SPDX-License-Identifier: GPL-2.0
/* The parser and the printer of names, on fake sysfs trees. */
#include <linux/hw_breakpoint.h>

#include "kselftest_harness.h"

#include "utils/selftest/lib/machines.h"
#include "utils/selftest/lib/names.h"

#define HW PERF_TYPE_HARDWARE
#define SW PERF_TYPE_SOFTWARE
#define CACHE PERF_TYPE_HW_CACHE
#define RAW PERF_TYPE_RAW

static struct event_names intel, hybrid, biglittle, bare;

static void make_machines(void)
{
	machines_make();
	atexit(machines_remove);
	event_names_init_plain(&intel, machine_path("intel"));
	event_names_init_plain(&hybrid, machine_path("hybrid"));
	event_names_init_plain(&biglittle, machine_path("biglittle"));
	event_names_init_plain(&bare, machines_dir);
}

/* One event, without its name, or a zeroed one. */
static struct named_event parse(const struct event_names *names, const char *name)
{
	struct named_event e = { .event.attr.type = ~0U };
	struct event_error error;
	struct event_list list;

	if (event_list_parse(&list, names, name, &error))
		printf("# %s\n", error.message);
	else
		e = *list.events;
	event_list_free(&list);
	e.event.name = NULL;
	return e;
}

static const struct spelling {
	const struct event_names *names;
	const char *name;
	unsigned int type;
	u64 config, config1, config2;
	const char *printed;
} spellings[] = {
	{ &bare, " CPU-Cycles ", HW, 0, 0, 0, "cycles" },
	{ &bare, "papi_tot_ins : u", HW, 1, 0, 0, "instructions:u" },
	{ &bare, "branch-misses:k", HW, 5, 0, 0, "branch-misses:k" },
	{ &bare, "branch-miss:hH", CACHE, 0x10005, 0, 0, "branch-load-misses:hH" },
	{ &bare, "l1d-miss-write", CACHE, 0x10100, 0, 0, "L1-dcache-store-misses" },
	{ &bare, "LLC-speculative-read", CACHE, 0x202, 0, 0, "LLC-prefetches" },
	{ &bare, "CS:ukh", SW, 3, 0, 0, "context-switches" },
	{ &bare, "R1a8:ppD", RAW, 0x1a8, 0, 0, "r1a8:ppD" },
	{ &bare, "r0xFFFFFFFFFFFFFFFF:G", RAW, ~0ULL, 0, 0, "rffffffffffffffff:G" },
	{ &bare, "cycles/period=1000/u", HW, 0, 0, 0, "cycles/period=1000/u" },
	{ &bare, "mem:0x1000", 5, 0, 0x1000, 4, "mem:0x1000/4:rw" },
	{ &bare, "MEM: 4096 / 8 : w : u", 5, 0, 0x1000, 8, "mem:0x1000/8:w:u" },
	{ &bare, "mem:16/2:x/freq=7/", 5, 0, 16, 2, "mem:0x10/2:x/freq=7/" },
	{ &intel, "CPU / Event = 0x3c /", RAW, 0x3c, 0, 0, "cpu/cpu-cycles/" },
	{ &intel, "cpu/event=0x1c2,umask=2,edge,inv/k", RAW, 0x1008402c2, 0, 0, "r1008402c2:k" },
	{ &intel, "cpu/ldlat=30,MEM-LOADS/", RAW, 0x1cd, 30, 0, "r1cd/config1=0x1e/" },
	{ &intel, "cpu/event=0x11,config=0x1ff/", RAW, 0x111, 0, 0, "r111" },
	{ &intel, "cpu/r11,cmask=1/:u", RAW, 0x1000011, 0, 0, "r1000011:u" },
	{ &intel, "cpu/instructions,cmask=2/", RAW, 0x20000c0, 0, 0, "r20000c0" },
	{ &intel, "cpu/cycles/", HW, 0, 0, 0, "cycles" },
	{ &intel, "Slots:u", RAW, 0x400, 0, 0, "cpu/slots/u" },
	{ &intel, "smi", 9, 4, 0, 0, "msr/smi/" },
	{ &intel, "msr/event=7/", 9, 7, 0, 0, "msr/config=0x7/" },
	{ &intel, "hv/pm_cycles,core=3/", 13, 8ULL << 32, 0, 3,
	  "hv/config=0x800000000,config2=0x3/" },
	{ &intel, "sched:sched_wakeup:k", 2, 301, 0, 0, "sched:sched_wakeup:k" },
	{ &intel, "xhci-hcd:Ring", 2, 302, 0, 0, "xhci-hcd:Ring" },
	{ &intel, "lock:up", 2, 303, 0, 0, "lock:up" },
	{ &hybrid, "cycles", HW, 0, 0, 0, "cycles" },
	{ &hybrid, "cpu_atom/instructions/", HW, 8ULL << 32 | 1, 0, 0, "cpu_atom/instructions/" },
	{ &hybrid, "cpu_core/instructions:u/k", HW, 4ULL << 32 | 1, 0, 0,
	  "cpu_core/instructions/uk" },
	{ &hybrid, "cpu_core/l1d/u", CACHE, 4ULL << 32, 0, 0, "cpu_core/L1-dcache-loads/u" },
	{ &hybrid, "cpu_atom/instructions,inv/", 8, 0x8000c0, 0, 0, "cpu_atom/config=0x8000c0/" },
	{ &biglittle, "armv8_cortex_a72/cycles/", 9, 0x11, 0, 0, "armv8_cortex_a72/cpu_cycles/" },
	{ &biglittle, "PAPI_L2_DCA", 9, 0x16, 0, 0, "armv8_cortex_a72/l2d_cache/" },
};

TEST(names_encode_and_print)
{
	for (const struct spelling *s = spellings; s < spellings + ARRAY_SIZE(spellings); s++) {
		struct perf_event_attr attr = parse(s->names, s->name).event.attr;
		char printed[EVENT_NAME_SIZE];

		EXPECT_TRUE(attr.type == s->type && attr.config == s->config &&
			    attr.config1 == s->config1 && attr.config2 == s->config2)
		{
			TH_LOG("%s: type %u, config %#llx", s->name, attr.type, (u64)attr.config);
		}
		EXPECT_EQ(0, event_name_format(printed, s->names, &attr));
		EXPECT_STREQ(s->printed, printed);
	}
}

#ifdef PERF_ATTR_SIZE_VER9
TEST(terms_reach_config4)
{
	struct perf_event_attr attr = parse(&intel, "hv/filter=3,config3=5/").event.attr;
	char printed[EVENT_NAME_SIZE];

	EXPECT_EQ(0x300, attr.config4);
	EXPECT_EQ(0, event_name_format(printed, &intel, &attr));
	EXPECT_STREQ("hv/config=0,config3=0x5,config4=0x300/", printed);
	EXPECT_EQ(7, parse(&bare, "cycles/config4=7/").event.attr.config4);
}
#endif

TEST(letter_case_counts_in_modifiers)
{
	struct perf_event_attr hypervisor = parse(&bare, "cycles:h").event.attr;
	struct perf_event_attr host = parse(&bare, "cycles:H").event.attr;

	EXPECT_TRUE(hypervisor.exclude_user && !hypervisor.exclude_hv && !hypervisor.exclude_guest);
	EXPECT_TRUE(!host.exclude_user && !host.exclude_host && host.exclude_guest);
}

TEST(presets_bind_to_the_pmu_at_hand)
{
	event_names_use_cpu(&hybrid, 1);
	EXPECT_EQ(8ULL << 32 | 4, parse(&hybrid, "PAPI_BR_INS").event.attr.config);
	EXPECT_EQ(8, parse(&hybrid, "r11").event.attr.type);
	EXPECT_EQ(8, parse(&hybrid, "slots").event.attr.type);
	EXPECT_EQ(PERF_COUNT_SW_PAGE_FAULTS, parse(&hybrid, "faults").event.attr.config);
	event_names_use_cpu(&biglittle, 0);
	EXPECT_EQ(0x8, parse(&biglittle, "PAPI_TOT_INS").event.attr.config);
	EXPECT_EQ(~0U, parse(&biglittle, "PAPI_L2_DCA").event.attr.type);
}

TEST(a_name_may_be_quoted)
{
	static const char *const names[][2] = {
		{ "cpu/event=1,name='a,b=c'/", "a,b=c" },
		{ "cycles/name='X',period=9/u", "X" },
		{ "cycles/name='a,b:u'/", "a,b:u" },
		{ "cycles/name=a:u/", "a:u" },
	};
	struct event_list list;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		ASSERT_EQ(0, event_list_parse(&list, &intel, names[i][0], NULL));
		EXPECT_STREQ(names[i][1], list.events->event.name);
		event_list_free(&list);
	}
	EXPECT_EQ(-1, event_list_parse(&list, &intel, "cycles/name='a/", NULL));
	EXPECT_EQ(-1, event_list_parse(&list, &intel, "cycles/name=''/", NULL));
}

TEST(groups_share_modifiers)
{
	const char *text = "cs, { cycles:k , cpu/event=1,name=Mine/ , mem:8/4:w }:uD, faults";
	static const size_t leaders[] = { 0, 1, 1, 1, 4 };
	struct event_list list;

	ASSERT_EQ(0, event_list_parse(&list, &intel, text, NULL));
	ASSERT_EQ(ARRAY_SIZE(leaders), list.count);
	for (size_t i = 0; i < list.count; i++) {
		struct perf_event_attr attr = list.events[i].event.attr;

		EXPECT_EQ(leaders[i], list.events[i].leader);
		EXPECT_EQ(i == 1, !!attr.pinned);
		EXPECT_EQ(i == 2 || i == 3, !!attr.exclude_kernel);
		EXPECT_FALSE(!!attr.exclude_user);
	}
	EXPECT_STREQ("cycles:k", list.events[1].event.name);
	EXPECT_STREQ("Mine", list.events[2].event.name);
	event_list_free(&list);
}

TEST(units_and_scales)
{
	struct named_event energy = parse(&intel, "energy-pkg"), clock = parse(&bare, "task-clock");

	EXPECT_STREQ("Joules", energy.unit);
	EXPECT_TRUE(energy.scale * (1ULL << 32) == 1 && energy.pmu && energy.pmu->uncore);
	EXPECT_STREQ("ns", clock.unit);
	EXPECT_TRUE(parse(&biglittle, "odd/endless/").scale == 1);
}

static const struct bad_name {
	const struct event_names *names;
	const char *name;
	enum event_error_kind kind;
	const char *words;
} bad_names[] = {
	{ &bare, "instrutcions:u", EVENT_UNKNOWN, "nearest is 'instructions'" },
	{ &bare, "cs,L1-dcache-load-mises", EVENT_UNKNOWN, "nearest is 'L1-dcache-load-misses'" },
	{ &bare, "sched:sched_switch", EVENT_UNKNOWN, "need tracefs" },
	{ &bare, "UOPS_RETIRED", EVENT_UNKNOWN, "libpfm4" },
	{ &bare, "r11111111111111111", EVENT_UNKNOWN, "r111" },
	{ &intel, "sched:Sched_switch", EVENT_UNKNOWN, "nearest is 'sched:sched_switch'" },
	{ &intel, "cpu/umsak=1/", EVENT_UNKNOWN, "nearest is 'umask'" },
	{ &intel, "powr/energy-pkg/", EVENT_UNKNOWN, "nearest is 'power'" },
	{ &intel, "power/energy-pkg.unit/", EVENT_UNKNOWN, "nearest is 'energy-pkg'" },
	{ &intel, "msr/../", EVENT_UNKNOWN, "'..'" },
	{ &intel, "..:events", EVENT_UNKNOWN, "'..:events'" },
	{ &bare, "skl::UOPS_RETIRED", EVENT_CANNOT_ENCODE, "libpfm4" },
	{ &bare, "iTLB-stores", EVENT_CANNOT_ENCODE, "iTLB has no stores" },
	{ &bare, "PAPI_L2_DCM", EVENT_CANNOT_ENCODE, "no event for this preset" },
	{ &bare, "cycles:S", EVENT_CANNOT_ENCODE, "perf tool" },
	{ &intel, "cpu/umask=0x100/", EVENT_CANNOT_ENCODE, "exceeds its 8 bits" },
	{ &intel, "hv/PM_Cycles/", EVENT_CANNOT_ENCODE, "a value for 'core'" },
	{ &intel, "cas_count_read", EVENT_CANNOT_ENCODE, "uncore_imc_1/cas_count_read/" },
	{ &biglittle, "odd/too_big/", EVENT_CANNOT_ENCODE, "'event' in sysfs fits no format" },
	{ &biglittle, "odd/stray/", EVENT_CANNOT_ENCODE, "'colour' in sysfs fits no format" },
	{ &biglittle, "odd/wide=1/", EVENT_CANNOT_ENCODE, "no valid format" },
	{ &biglittle, "odd/lost/", EVENT_CANNOT_ENCODE, "no valid format" },
	{ &bare, "", EVENT_MALFORMED, "missing" },
	{ &bare, "cs,,faults", EVENT_MALFORMED, "missing" },
	{ &bare, "cs faults", EVENT_MALFORMED, "commas" },
	{ &bare, "c\033s", EVENT_MALFORMED, "'c?s'" },
	{ &bare, "{cs", EVENT_MALFORMED, "'}'" },
	{ &bare, "cs}", EVENT_MALFORMED, "out of place" },
	{ &bare, "{cs,{faults}}", EVENT_MALFORMED, "do not nest" },
	{ &bare, "cs:", EVENT_MALFORMED, "must follow" },
	{ &bare, "cs:U", EVENT_MALFORMED, "not one of the modifiers" },
	{ &bare, "cs:uu", EVENT_MALFORMED, "twice" },
	{ &bare, "{cs:pp}:pp", EVENT_MALFORMED, "three times" },
	{ &bare, "cs/config=1/", EVENT_MALFORMED, "already" },
	{ &bare, "mem:-1", EVENT_MALFORMED, "address" },
	{ &bare, "mem:8/0", EVENT_MALFORMED, "length" },
	{ &bare, "mem:8:ww", EVENT_MALFORMED, "access" },
	{ &intel, "cpu/event=1", EVENT_MALFORMED, "second '/'" },
	{ &intel, "cpu/event=18446744073709551616/", EVENT_MALFORMED, "64-bit number" },
	{ &intel, "cpu/slots,mem-loads/", EVENT_MALFORMED, "two events" },
};

TEST(errors_keep_their_kinds_apart)
{
	static const int numbers[] = { [EVENT_MALFORMED] = EINVAL,
				       [EVENT_UNKNOWN] = ENOENT,
				       [EVENT_CANNOT_ENCODE] = EOPNOTSUPP };

	for (const struct bad_name *r = bad_names; r < bad_names + ARRAY_SIZE(bad_names); r++) {
		struct event_error error = { 0 };
		struct event_list list;
		int number = event_list_parse(&list, r->names, r->name, &error) ? errno : 0;

		EXPECT_TRUE(number == numbers[r->kind] && error.kind == r->kind &&
			    strstr(error.message, r->words))
		{
			TH_LOG("%s: errno %d, %s", r->name, number, error.message);
		}
	}
}

/* The errno of @head, @count times @middle, and @tail. */
static int errno_of_repeated(const char *head, const char *middle, size_t count, const char *tail)
{
	char *text = must(malloc(strlen(head) + count * strlen(middle) + strlen(tail) + 1));
	char *next = stpcpy(text, head);
	struct event_error error;
	struct event_list list;
	int number;

	while (count--)
		next = stpcpy(next, middle);
	strcpy(next, tail);
	number = event_list_parse(&list, &intel, text, &error) ? errno : 0;
	event_list_free(&list);
	free(text);
	return number;
}

TEST(limits_hold_on_both_sides)
{
	for (int past = 0; past <= 1; past++) {
		int expected = past ? E2BIG : 0;

		EXPECT_EQ(expected, errno_of_repeated("r", "0", EVENT_NAME_SIZE - 2 + past, ""));
		EXPECT_EQ(expected, errno_of_repeated("cs", ",cs", EVENT_LIST_MAX - 1 + past, ""));
		EXPECT_EQ(expected, errno_of_repeated("cs", " ", EVENT_LIST_SIZE - 3 + past, ""));
		EXPECT_EQ(expected, errno_of_repeated("cpu/inv", ",inv", 63 + past, "/"));
	}
}

struct round_trip {
	const struct event_names *names;
	unsigned int kinds, wrong;
};

static void expect_round_trip(const struct event_entry *entry, void *context)
{
	struct round_trip *round_trip = context;
	struct named_event e;

	if (strchr(entry->description, '?') || skip_prefix(entry->name, "PAPI_L2"))
		return;
	round_trip->kinds |= entry->kind;
	e = parse(round_trip->names, entry->name);
	round_trip->wrong += !prints_and_parses_back(round_trip->names, &e.event) ||
			     e.scale != entry->scale || strcmp(e.unit, entry->unit) != 0;
}

TEST(each_listed_name_encodes_and_prints)
{
	struct round_trip round_trip = { &intel };

	event_names_visit(&intel, EVENT_ALL_KINDS, expect_round_trip, &round_trip);
	EXPECT_EQ(EVENT_ALL_KINDS & ~(EVENT_VENDOR | EVENT_MASK), round_trip.kinds);
	EXPECT_EQ(0, round_trip.wrong);
}

TEST(some_attributes_have_no_name)
{
	struct perf_event_attr attr = parse(&intel, "cycles:u").event.attr;
	char name[EVENT_NAME_SIZE];

	attr.exclude_user = 1;
	EXPECT_EQ(-1, event_name_format(name, &intel, &attr));
	attr = parse(&intel, "smi").event.attr;
	EXPECT_EQ(-1, event_name_format(name, &bare, &attr));
	EXPECT_EQ(ENOENT, errno);
}

/* Splices the tables' names, so that much of what comes out is valid and the rest nearly so. */
static void make_random_name(char *text, unsigned int *seed)
{
	static const char *const glue[] = {
		",", ",", ",", ":", "/", "{", "}", "}:u", "=", " ", "k"
	};
	bool is_group = rand_r(seed) % 4 == 0;

	text = stpcpy(text, is_group ? "{" : "");
	for (int parts = 1 + rand_r(seed) % 3; parts--;) {
		const char *name = spellings[rand_r(seed) % ARRAY_SIZE(spellings)].name;
		size_t length = strlen(name), at = rand_r(seed) % (3 * length);

		strcpy(text, name);
		if (at < length)
			text[at] =
				rand_r(seed) % 2 ? '0' + rand_r(seed) % 10 : 1 + rand_r(seed) % 255;
		text = stpcpy(text + length, parts ? glue[rand_r(seed) % ARRAY_SIZE(glue)] : "");
	}
	strcpy(text, is_group ? "}:Hk" : "");
}

/* NAMES_SEED in the environment picks other texts. */
TEST(properties_hold_of_random_texts)
{
	struct event_names *machines[] = { &intel, &hybrid, &biglittle, &bare };
	const char *seed_text = getenv("NAMES_SEED");
	unsigned int seed = seed_text ? strtoul(seed_text, NULL, 0) : 1;
	const int rounds = 4000;
	size_t parsed = 0;

	for (int round = 0; round < rounds; round++) {
		struct event_names *names = machines[round % ARRAY_SIZE(machines)];
		const char *broken;
		char text[256];

		make_random_name(text, &seed);
		event_names_use_cpu(names, round % 3 - 1);
		broken = broken_property(names, text, &parsed);
		ASSERT_EQ(NULL, broken)
		{
			TH_LOG("on %s, '%s' breaks: %s", names->sysfs, text, broken);
		}
	}
	EXPECT_LT(rounds / 8, parsed);
}

int main(int argc, char **argv)
{
	make_machines();
	return test_harness_run(argc, argv);
}
