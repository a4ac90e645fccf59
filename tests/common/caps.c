// SPDX-License-Identifier: GPL-2.0
#include "lib/require/target.h"
#include "pmu/file.h"
#include "tests/common/caps.h"

long pmu_capability(const char *name)
{
	long value;

	return pmu_file_read_number(&value, "%s/caps/%s", target_pmu()->path, name) ? 0 : value;
}
