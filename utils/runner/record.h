/* SPDX-License-Identifier: GPL-2.0 */
/* A run's results so far, for the reports. */
#ifndef UTILS_RUNNER_RECORD_H
#define UTILS_RUNNER_RECORD_H

#include "lib/base/range.h"

struct fact {
	char *key, *value;
};

/* A value that a case checked, with the times of its event if it had one. */
struct measurement {
	char *what;
	u64 value;
	struct range range;
	u64 running, enabled;
};

struct result {
	const char *name;
	/* One of KSFT_*. */
	int code;
	/* The reason of a skip or known issue; of a failure, its root cause or else its name. */
	char *reason;
	char **diagnostics;
	size_t diagnostic_count;
	struct measurement *measurements;
	size_t measurement_count;
	u64 ns;
	/* No earlier case has the same verdict for the same reason. */
	bool first_of_reason;
};

struct record {
	struct fact *facts;
	size_t fact_count;
	struct result *results;
	size_t count;
	size_t totals[KSFT_SKIP + 1];
	/* Why the run ended early, or NULL. */
	const char *bail_out;
};

extern struct record record;

/* "# key: value" */
void record_fact(const char *line);
/* These belong to the next result. */
void record_start(void);
/* For a case that ran earlier than it is reported. */
void record_duration(u64 ns);
void record_diagnostic(const char *line);
/* @text follows VALUE_PREFIX. */
void record_measurement(const char *text);
/* Keeps @name. */
void record_result(const char *name, int code, const char *reason);

/* The line that says best why the case failed. */
const char *result_failure(const struct result *result);

/* The first result after @result that is of another binary, or the end of all. */
const struct result *end_of_binary(const struct result *result);

#define for_each_result(r) \
	for (const struct result *r = record.results; r < record.results + record.count; r++)

#endif
