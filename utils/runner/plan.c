// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "utils/runner/plan.h"
#include "utils/runner/report.h"

const char *plan_current(struct plan *plan)
{
	if (plan->bail_out)
		return NULL;
	while (plan->next < plan->count && plan->cases[plan->next].excluded)
		report_result(plan->cases[plan->next++].name, KSFT_SKIP, "excluded by --exclude");
	return plan->next < plan->count ? plan->cases[plan->next].name : NULL;
}

void plan_announce(struct plan *plan)
{
	if (plan->announced)
		report_alive();
	else
		report_start(plan->cases[plan->next].name);
	plan->announced = true;
}

void plan_report_result(struct plan *plan, int code, const char *reason)
{
	report_result(plan->cases[plan->next++].name, code, reason);
	plan->announced = false;
	if (code == KSFT_FAIL && settings.fail_fast)
		plan->bail_out = "a case failed";
}

void plan_fail(struct plan *plan, const char *format, ...)
{
	char line[1024] = "# ", *rerun;
	va_list args;

	va_start(args, format);
	vsnprintf(line + 2, sizeof(line) - 2, format, args);
	va_end(args);
	report_diagnostic(line);
	rerun = xasprintf("#   rerun: %s %s", settings.rerun, plan->cases[plan->next].name);
	report_diagnostic(rerun);
	free(rerun);
	plan_report_result(plan, KSFT_FAIL, "");
}
