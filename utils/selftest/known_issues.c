// SPDX-License-Identifier: GPL-2.0
/* The parser of known-issues files, and where an entry applies. */
#include "kselftest_harness.h"

#include "lib/base/version.h"
#include "lib/harness/known_issues.h"

#define ENTRY "case: group/*\nfailure: counts too much\nreason: it is known\n"

static struct known_issues list;

static const struct known_issue *parse(const char *text)
{
	static char copy[512];

	snprintf(copy, sizeof(copy), "%s", text);
	known_issues_parse(&list, copy, "file");
	return &list.entries[list.count - 1];
}

FIXTURE(saved) {};
FIXTURE_VARIANT(saved)
{
	const char *text;
	unsigned int line;
};

#define SAVED(name, ...)                 \
	FIXTURE_VARIANT_ADD(saved, name) \
	{                                \
		__VA_ARGS__              \
	}

SAVED(clean, ENTRY, 1);
SAVED(comments, "# a\n\n  # b\ncase: group/*\n#c\n\nfailure: counts too much\nreason: it is known",
      4);
SAVED(crlf, "\r\ncase: group/*\r\nfailure: counts too much\r\nreason: it is known\r\n\r\n", 2);
SAVED(blanks, " case :\tgroup/*  \n\tFailure:counts too much\t\nREASON:   it is known \n \n", 1);
SAVED(hard_spaces, "case:\u00a0group/*\nfailure: counts\u00a0too much\nreason: it is known", 1);
SAVED(byte_order_mark, "\xef\xbb\xbf" ENTRY, 1);

FIXTURE_SETUP(saved)
{
}

FIXTURE_TEARDOWN(saved)
{
}

TEST_F(saved, reads_the_same)
{
	const struct known_issue *issue = parse(variant->text);

	ASSERT_EQ(1, list.count);
	EXPECT_EQ(variant->line, issue->line);
	EXPECT_STREQ("group/*", issue->cases.items[0]);
	EXPECT_STREQ("counts too much", issue->failures.items[0]);
	EXPECT_STREQ("it is known", issue->reason);
}

/* The parser's fatal error for @text, or "". */
static const char *parse_error(const char *text)
{
	static char message[512];
	int ends[2], status;

	memset(message, 0, sizeof(message));
	if (pipe(ends))
		return "";
	fflush(NULL);
	if (!fork()) {
		dup2(ends[1], STDERR_FILENO);
		parse(text);
		_exit(0);
	}
	close(ends[1]);
	wait(&status);
	if (read(ends[0], message, sizeof(message) - 1) <= 0 || WEXITSTATUS(status) != EXIT_USAGE)
		return "";
	return message;
}

TEST(bad_line_is_named)
{
	static const char *const bad[][2] = {
		{ ENTRY "\r\ncases: x\n", "file:5: expected case:" },
		{ "# a\njust words\n", "file:2: expected case:" },
		{ "case: x\nfailure: \n", "file:2: 'failure' has no value" },
		{ "case: x\nreason: y\n", "file:2: an entry needs" },
		{ ENTRY "case: x\nfailure: y\n", "file:4: the entry does not end" },
		{ "kernel: 6.12..6.1\n", "file:1: '6.12..6.1' is not a range" },
		{ "kernel: new\n", "file:1: 'new' is not a range" },
		{ "qemu: 7.2-8\n", "file:1: '7.2-8' is not a range" },
		{ "got: 4\n", "file:1: got: is 'less' or 'more'" },
		{ "fix: a\nfix: b\n", "file:2: the entry already has a fix:" },
		{ "# a\rcase: x\rfailure: y\rreason: z\r", "file:1: lines must end" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		const char *message = parse_error(bad[i][0]);

		EXPECT_STREQ(bad[i][1], strstr(message, bad[i][1]) ? bad[i][1] : message);
	}
}

static struct issue_scope here = { .case_name = "group/gate:a.b",
				   .arch = "aarch64",
				   .pmu = "armv8" };

static struct issue_scope on_kernel(const char *release)
{
	struct issue_scope scope = here;

	scope.kernel = version_parse(release);
	return scope;
}

static bool applies(const char *condition, struct issue_scope scope)
{
	char *text = xasprintf("%s\n" ENTRY, condition);
	bool holds = known_issue_applies(parse(text), &scope);

	free(text);
	return holds;
}

TEST(kernel_ranges_include_both_ends)
{
	struct issue_scope scope = on_kernel("6.12.9-rc1");

	EXPECT_TRUE(applies("kernel: 6.12", scope));
	EXPECT_TRUE(applies("kernel: 6.12.9..", scope));
	EXPECT_TRUE(applies("kernel: 6.2 .. 6.12.9", scope));
	EXPECT_FALSE(applies("kernel: 6.12.10..", scope));
	EXPECT_FALSE(applies("kernel: ..6.12.8", scope));
	EXPECT_FALSE(applies("kernel: 6.1", scope));
}

TEST(debian_6_1_has_its_release_in_the_build_string)
{
	EXPECT_EQ(version_parse("6.1.197"),
		  version_of_kernel("6.1.0-50-arm64", "#1 SMP Debian 6.1.197-1 (2026-12-20)"));
	EXPECT_EQ(version_parse("6.1.0"), version_of_kernel("6.1.0", "#1 SMP 2026-12-20"));
}

TEST(qemu_ranges_hold_only_under_qemu)
{
	struct issue_scope old = here, new = here;

	old.qemu = version_parse("7.2.22");
	new.qemu = version_parse("10.0.2");
	EXPECT_TRUE(applies("qemu: ..7.2", old));
	EXPECT_FALSE(applies("qemu: ..7.2", new));
	EXPECT_FALSE(applies("qemu: ..7.2", here));
}

TEST(defect_outside_its_range_names_the_nearest_fix)
{
	static const char *const told[][2] = {
		{ "6.12.30", "leak, fixed in 6.12.21 by \"Plug it\"; a regression" },
		{ "7.3.1", "leak, fixed in 7.1.8 by \"Plug it\"; a regression" },
		{ "6.1.9", "leak, not seen before 6.5;" },
	};
	const struct known_issue *issue = parse(
		"defect: leak\nkernel: 6.5..6.12.20\nkernel: 6.13..7.1.7\nfix: Plug it\n" ENTRY);

	for (size_t i = 0; i < ARRAY_SIZE(told); i++) {
		struct issue_scope scope = on_kernel(told[i][0]);
		char *text = known_issue_describe(issue, &scope);

		EXPECT_STREQ(told[i][1], strstr(text, told[i][1]) ? told[i][1] : text);
		free(text);
	}
}

TEST(each_kind_of_condition_must_hold)
{
	struct issue_scope guest = here, other_case = here;

	guest.guest = "arm64";
	other_case.case_name = "time/group:a.b";
	EXPECT_TRUE(applies("arch: x86_64\narch: aarch64\npmu: armv*", here));
	EXPECT_FALSE(applies("arch: aarch64\npmu: cpu", here));
	EXPECT_TRUE(applies("guest: arm64", guest));
	EXPECT_FALSE(applies("guest: arm64", here));
	EXPECT_TRUE(applies("preempt_rt: no", here));
	EXPECT_FALSE(applies("preempt_rt: yes", here));
	EXPECT_FALSE(applies("", other_case));
}

TEST(only_the_described_failure_is_explained)
{
	const struct known_issue *issue = parse(ENTRY);

	EXPECT_TRUE(known_issue_explains(issue, "a.c:1: it counts too much: 7"));
	EXPECT_FALSE(known_issue_explains(issue, "a.c:1: it counts too little: 7"));
}

TEST(only_the_described_side_is_explained)
{
	const struct known_issue *issue = parse("got: less\n" ENTRY);

	EXPECT_TRUE(
		known_issue_explains(issue, "a.c:1: n: expected 4 to 5, got 3; counts too much"));
	EXPECT_FALSE(
		known_issue_explains(issue, "a.c:1: n: expected 4 to 5, got 6; counts too much"));
	EXPECT_FALSE(
		known_issue_explains(issue, "a.c:1: n: expected READ, got none; counts too much"));
}

TEST_HARNESS_MAIN
