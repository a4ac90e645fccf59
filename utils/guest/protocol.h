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
#define GUEST_BUSYBOX "bin/busybox"
/* With --shell, one of these stands in for the cases: a script, or an empty file. */
#define GUEST_COMMANDS "commands"
#define GUEST_TERMINAL "terminal"
/* A directory. Each name is a number, a mark, and the module's own name. */
#define GUEST_MODULES "modules"
#define MODULE_REQUIRED '!'
#define MODULE_OPTIONAL '-'
/* The last file, which the guest misses if the archive did not fit. */
#define GUEST_COMPLETE "complete"

/* What a snapshot's loader prints when it can be saved, and the fw_cfg file that it then awaits. */
#define LOADER_READY "pmu-selftests: the loader is ready"
#define LOADER_ARCHIVE "opt/pmu-selftests/initramfs"

/* What the cases need, once the guest has booted. */
#define MIN_FREE_MB 32
#define TOO_LITTLE_MEMORY "the guest has too little memory: raise it with --qemu-args '-m SIZE'"

#define GUEST_BIT 0x80
#define GUEST_ESCAPE 0x1b

/* The first byte of each of the guest's lines. The host knows which case is next. */
enum record_type {
	/* Followed by GUEST_MAGIC, which firmware does not print by chance. */
	RECORD_BEGIN = 'B',
	RECORD_ERROR = 'E',
	/* A line of the header. An empty one ends it. */
	RECORD_TARGET = 'T',
	RECORD_ANNOUNCE = 'A',
	RECORD_DIAGNOSTIC = 'D',
	/* Followed by the KSFT_* code as a digit, and the reason. */
	RECORD_RESULT = 'R',
	/* Of the commands: bytes, of which some are OUTPUT_ESCAPE and two hex digits; the status. */
	RECORD_OUTPUT = 'O',
	RECORD_EXIT = 'X',
};

#define OUTPUT_ESCAPE '%'

#define GUEST_MAGIC "pmu-selftests"

#endif
