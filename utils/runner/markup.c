// SPDX-License-Identifier: GPL-2.0
#include "utils/common/quote.h"
#include "utils/runner/markup.h"
#include "utils/runner/name.h"

void markup_text(FILE *out, const char *opening, const char *text, const char *closing)
{
	fputs(opening, out);
	quote_markup(out, text);
	fputs(closing, out);
}

void markup_binary(FILE *out, const char *opening, const struct result *result, const char *closing)
{
	char *binary = xasprintf("%.*s", binary_length(result->name), result->name);

	markup_text(out, opening, binary, closing);
	free(binary);
}

void markup_diagnostics(FILE *out, const struct result *result)
{
	for (size_t i = 0; i < result->diagnostic_count; i++)
		markup_text(out, "", result->diagnostics[i], "\n");
}
