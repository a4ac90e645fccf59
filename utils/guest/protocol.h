/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What passes between the host and its guest.
 *
 * The guest has only its console, where a kernel message can land in the middle of a line. So
 * the guest's bytes have their top bit set, and the kernel's do not. A byte that has it set
 * already goes after an escape.
 */
#ifndef UTILS_GUEST_PROTOCOL_H
#define UTILS_GUEST_PROTOCOL_H

/* Files in the initramfs. The first two hold one string after another, each ended by NUL. */
#define GUEST_ENVIRONMENT "environment"
#define GUEST_CASES "cases"
#define GUEST_KNOWN_ISSUES "known-issues"
#define GUEST_TESTS "tests"

#define GUEST_BIT 0x80
#define GUEST_ESCAPE 0x1b

/* The first byte of each of the guest's lines. The host knows which case is next. */
enum record {
	/* Followed by GUEST_MAGIC, which firmware does not print by chance. */
	RECORD_BEGIN = 'B',
	RECORD_ERROR = 'E',
	/* A line of the header. An empty one ends it. */
	RECORD_TARGET = 'T',
	RECORD_ANNOUNCE = 'A',
	RECORD_DIAGNOSTIC = 'D',
	/* Followed by the KSFT_* code as a digit, and the reason. */
	RECORD_RESULT = 'R',
};

#define GUEST_MAGIC "pmu-selftests"

#endif
