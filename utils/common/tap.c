// SPDX-License-Identifier: GPL-2.0
#include "utils/common/tap.h"

const char *verdict_name(int code)
{
	static const char *const names[] = {
		[KSFT_PASS] = "PASS",	[KSFT_FAIL] = "FAIL", [KSFT_XFAIL] = "XFAIL",
		[KSFT_XPASS] = "XPASS", [KSFT_SKIP] = "SKIP",
	};

	return names[code];
}

bool tap_parse_result(char *line, struct tap_result *result)
{
	bool failed = skip_prefix(line, "not ok ");
	char *rest;

	if (!failed && !skip_prefix(line, "ok "))
		return false;
	*result = (struct tap_result) { .code = failed ? KSFT_FAIL : KSFT_PASS, .reason = "" };
	result->number = strtoul(line + strlen(failed ? "not ok" : "ok"), &rest, 10);
	result->name = strim(strsep(&rest, "#"));
	for (int code = KSFT_XFAIL; !failed && rest && code <= KSFT_SKIP; code++) {
		const char *reason = skip_prefix(strim(rest), verdict_name(code));

		if (!reason)
			continue;
		result->code = code;
		result->reason = reason + strspn(reason, " ");
	}
	return true;
}
