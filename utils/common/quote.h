/* SPDX-License-Identifier: GPL-2.0 */
/* Escapes untrusted text. Bytes that are not UTF-8 become U+FFFD. */
#ifndef UTILS_COMMON_QUOTE_H
#define UTILS_COMMON_QUOTE_H

#include <stdio.h>

/* As a JSON string, with its quotation marks. */
void quote_json(FILE *out, const char *text);
/* For XML or HTML, in an element or between an attribute's quotation marks. */
void quote_markup(FILE *out, const char *text);
/* As one word of a shell command, on one line. */
void quote_shell(FILE *out, const char *word);

#endif
