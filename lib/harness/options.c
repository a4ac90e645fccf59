// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "lib/base/settings.h"
#include "lib/fixture/cgroup.h"
#include "lib/fixture/multiplex.h"
#include "lib/fixture/sampling.h"
#include "lib/harness/options.h"
#include "lib/require/features.h"
#include "lib/source/hardware.h"
#include "lib/source/software.h"
#include "lib/source/trace.h"

static const struct feature *const features[] = {
	&feature_perf,	     &feature_hardware,
	&feature_multiplex,  &feature_sampling,
	&feature_watchpoint, &feature_cgroup,
	&feature_registers,  &feature_interrupted_registers,
	&feature_tracepoint, &feature_uprobe,
	&feature_kprobe,     &feature_smp,
	&feature_cpu_wide,   &feature_kernel_counting,
	&feature_intrusive,  &feature_long,
};

static const struct feature *find_feature(const char *name)
{
	char names[256], *end = names;

	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		if (!strcasecmp(name, features[i]->name))
			return features[i];
		end += snprintf(end, names + sizeof(names) - end, " %s", features[i]->name);
	}
	die("unknown requirement '%s'; choose from%s", name, names);
}

void require_option_init(void)
{
	char *list = must(strdup(settings.require ?: "")), *rest = list, *name;

	require_init();
	while ((name = strsep(&rest, ", ")))
		if (*name)
			require_always(find_feature(name));
	free(list);
}
