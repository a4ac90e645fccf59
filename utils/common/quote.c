// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>

#include "utils/common/quote.h"

#define REPLACEMENT 0xfffd
#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"

/* By hand, as a static program on a bare board has no locale and no iconv. */
static unsigned int decode_utf8(const char **text)
{
	static const unsigned int min_code[] = { 0, 0x80, 0x800, 0x10000 };
	unsigned int code = (unsigned char)*(*text)++;
	int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;

	if (code < 0x80)
		return code;
	if (code < 0xc0 || code >= 0xf8)
		return REPLACEMENT;
	code &= 0x3f >> more;
	for (int i = 0; i < more; i++) {
		if ((**text & 0xc0) != 0x80)
			return REPLACEMENT;
		code = code << 6 | (*(*text)++ & 0x3f);
	}
	/* Overlong forms, surrogates, and what XML forbids. */
	if (code < min_code[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
	    code == 0xfffe || code == 0xffff)
		return REPLACEMENT;
	return code;
}

static void quote(FILE *out, const char *text, const char *special, const char *escape)
{
	while (*text) {
		const char *start = text;
		unsigned int code = decode_utf8(&text);

		if (code < ' ' && code != '\n' && code != '\t')
			code = REPLACEMENT;
		if (code == REPLACEMENT || strchr(special, *start))
			fprintf(out, escape, code);
		else
			fwrite(start, 1, text - start, out);
	}
}

void quote_json(FILE *out, const char *text)
{
	fputc('"', out);
	quote(out, text, "\"\\\n\t", "\\u%04x");
	fputc('"', out);
}

void quote_markup(FILE *out, const char *text)
{
	quote(out, text, "\"'<>&", "&#%u;");
}

void quote_shell(FILE *out, const char *word)
{
	if (*word && !word[strspn(word, SHELL_SAFE)]) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\''", out);
		else
			fputc(iscntrl((unsigned char)*word) ? ' ' : *word, out);
	}
	fputc('\'', out);
}
