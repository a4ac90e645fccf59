// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "utils/runner/shard.h"

#define MAX_SHARDS 10000

struct shard shard_parse(const char *text)
{
	char *count = must(strdup(text)), *index = strsep(&count, "/");
	struct shard shard;

	if (!count)
		die("--shard needs I/N, such as 2/5, not '%s'", text);
	shard.count = parse_count("the N of --shard I/N", count, MAX_SHARDS);
	shard.index = parse_count("the I of --shard I/N", index, shard.count);
	free(index);
	return shard;
}

/*
 * A rule takes about as long on each of its variants, so those are assigned round-robin. The order
 * reverses at each end: otherwise one shard could get all of a source that a machine lacks.
 */
static void assign_shards(const struct plan *plan, unsigned int shards, unsigned int *owners)
{
	size_t assigned = 0;

	for (size_t rule = 0; rule < plan->count; rule++) {
		const char *name = plan->cases[rule].name;

		if (owners[rule])
			continue;
		for (size_t i = rule; i < plan->count && in_same_binary(name, plan->cases[i].name);
		     i++) {
			size_t slot = assigned % shards;

			if (!is_same_rule(name, plan->cases[i].name))
				continue;
			owners[i] = assigned++ / shards % 2 ? shards - slot : slot + 1;
		}
	}
}

void shard_select(struct plan *plan, struct shard shard)
{
	unsigned int *owners = must(calloc(plan->count, sizeof(*owners)));
	size_t kept = 0;

	if (plan->count < shard.count)
		die("%zu cases are too few for %u shards", plan->count, shard.count);
	assign_shards(plan, shard.count, owners);
	for (size_t i = 0; i < plan->count; i++) {
		if (owners[i] == shard.index)
			plan->cases[kept++] = plan->cases[i];
		else
			free(plan->cases[i].name);
	}
	plan->count = kept;
	free(owners);
}
