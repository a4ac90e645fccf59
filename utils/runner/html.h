/* SPDX-License-Identifier: GPL-2.0 */
/* The record of a run as one page, without a script or any other file. */
#ifndef UTILS_RUNNER_HTML_H
#define UTILS_RUNNER_HTML_H

#include "utils/runner/record.h"

void html_write(FILE *out);

/* Its parts. */
bool html_has_survey(void);
void html_write_survey(FILE *out);
void html_write_grid(FILE *out);
void html_write_shares(FILE *out);
void html_write_values(FILE *out);
/* The values of one case; with @outliers_only, those outside their bounds. */
void html_write_plot(FILE *out, const struct result *result, bool outliers_only);

#endif
