// SPDX-License-Identifier: GPL-2.0
/* The terms between two slashes, and the PMU's formats that place them in the config words. */
#include "pmu/name/internal.h"

static const char *const word_names[] = { "config", "config1", "config2", "config3", "config4" };

struct term {
	/* @value is NULL for a flag. */
	char *key, *value;
};

/* The bits of one config word, lowest first, that take a term's value. */
struct field {
	int word;
	__u64 mask;
};

struct encoding {
	struct parse *p;
	const struct pmu *pmu;
	/* What the formats' terms have set. It wins over a whole word, in whatever order. */
	__u64 bits[ATTR_WORDS], set[ATTR_WORDS];
	/* The sysfs event among the terms, if any, and its own terms. */
	char event[NAME_MAX + 1], event_terms[EVENT_NAME_SIZE];
};

__u64 *config_word(struct perf_event_attr *attr, int index)
{
	__u64 *words[ATTR_WORDS] = {
		&attr->config,	&attr->config1, &attr->config2, &attr->config3,
#ifdef PERF_ATTR_SIZE_VER9
		&attr->config4,
#endif
	};

	return words[index];
}

static int find_word(const char *name)
{
	for (int i = 0; i < ATTR_WORDS; i++)
		if (!strcasecmp(name, word_names[i]))
			return i;
	return -1;
}

static bool next_term(char **terms, struct term *term)
{
	bool quoted = false;
	char *end = *terms;

	if (!end)
		return false;
	term->value = end + strspn(end, " ");
	for (; *end && (quoted || *end != ','); end++)
		quoted ^= *end == '\'';
	*terms = *end ? end + 1 : NULL;
	*end = '\0';
	term->key = strsep(&term->value, "=");
	return true;
}

static int term_number(const struct parse *p, const struct term *term, __u64 *number)
{
	unsigned long long value = 1;

	if (term->value && !name_number(term->value, &value))
		return name_malformed(p, "the value of '%s' is not a 64-bit number", term->key);
	*number = value;
	return 0;
}

/* In single quotes, a name may have commas. */
static int apply_name(struct parse *p, const char *value)
{
	bool quoted = value && *value == '\'';
	size_t length = value ? strcspn(value + quoted, "'") : 0;

	if (value && strcmp(value + quoted + length, quoted ? "'" : "") != 0)
		return name_malformed(p, "quotes must enclose the whole value of 'name'");
	if (!length)
		return name_malformed(p, "the term 'name' needs a value");
	memcpy(p->label, value + quoted, length);
	p->label[length] = '\0';
	return 0;
}

static int apply_common(struct parse *p, const struct term *term)
{
	struct perf_event_attr *attr = &p->out->event.attr;
	int word = find_word(term->key);

	if (!*term->key)
		return name_malformed(p, "a term has no name");
	if (word >= 0)
		return term_number(p, term, config_word(attr, word));
	if (!strcasecmp(term->key, "period") || !strcasecmp(term->key, "freq")) {
		attr->freq = !strcasecmp(term->key, "freq");
		return term_number(p, term, &attr->sample_period);
	}
	return strcasecmp(term->key, "name") ? NO_MATCH : apply_name(p, term->value);
}

static void offer_file(const char *file, void *nearest)
{
	if (sysfs_is_event(file))
		nearest_offer(nearest, file);
}

static int unknown_term(const struct parse *p, const struct pmu *pmu, const char *key)
{
	static const char *const others[] = { "name", "period", "freq" };
	struct nearest nearest = { .wanted = key };

	if (pmu && p->error) {
		dir_visit(offer_file, &nearest, "%s/format", pmu->path);
		dir_visit(offer_file, &nearest, "%s/events", pmu->path);
	}
	for (int i = !pmu; i < ATTR_WORDS; i++)
		nearest_offer(&nearest, word_names[i]);
	for (size_t i = 0; i < LENGTH(others); i++)
		nearest_offer(&nearest, others[i]);
	return name_unknown(p, &nearest, NULL);
}

int terms_apply_common(struct parse *p, char *terms)
{
	bool is_breakpoint = p->out->event.attr.type == PERF_TYPE_BREAKPOINT;
	struct term term;

	while (terms && *terms && next_term(&terms, &term)) {
		int word = find_word(term.key), result;

		if (word == 0 || (word > 0 && is_breakpoint))
			return name_malformed(p, "the event's name has set '%s' already", term.key);
		result = apply_common(p, &term);
		if (result)
			return result == NO_MATCH ? unknown_term(p, NULL, term.key) : -1;
	}
	return 0;
}

/* "config1:0-7,32". A list of bits has the syntax of a list of CPUs. */
static int read_field(const struct encoding *encoding, const char *file, struct field *field)
{
	char text[256], *list = text;
	struct cpu_mask bits;

	if (pmu_file_read(text, sizeof(text), "%s/format/%s", encoding->pmu->path, file))
		return -1;
	*field = (struct field) { .word = find_word(strsep(&list, ":")) };
	if (field->word < 0 || !list || cpu_mask_parse(&bits, list) ||
	    cpu_mask_next(&bits, 63) >= 0)
		return -1;
	for_each_cpu_in(bit, &bits)
		field->mask |= 1ULL << bit;
	return 0;
}

static int apply_format(struct encoding *encoding, const char *file, const struct term *term)
{
	__u64 value = 0, bits = 0;
	struct field field;

	if (read_field(encoding, file, &field))
		return name_cannot_encode(encoding->p, "sysfs has no valid format for '%s'", file);
	if (term_number(encoding->p, term, &value))
		return -1;
	for (__u64 rest = field.mask; rest; rest &= rest - 1, value >>= 1)
		if (value & 1)
			bits |= rest & -rest;
	if (value)
		return name_cannot_encode(encoding->p, "the value of '%s' exceeds its %d bits",
					  file, __builtin_popcountll(field.mask));
	encoding->bits[field.word] = (encoding->bits[field.word] & ~field.mask) | bits;
	encoding->set[field.word] |= field.mask;
	return 0;
}

static int apply_term(struct encoding *encoding, const struct term *term)
{
	int result = apply_common(encoding->p, term);
	char file[NAME_MAX + 1];
	unsigned long long code;

	if (result != NO_MATCH)
		return result;
	if (sysfs_find(encoding->pmu, "format", term->key, file))
		return apply_format(encoding, file, term);
	if (term->value || !name_raw_code(term->key, &code))
		return unknown_term(encoding->p, encoding->pmu, term->key);
	encoding->p->out->event.attr.config = code;
	return 0;
}

static bool has_key(const struct term *terms, size_t count, const char *key)
{
	while (count--)
		if (!strcasecmp(terms[count].key, key))
			return true;
	return false;
}

/* @given are the user's own terms, which must supply a value for each "?". */
static int apply_event(struct encoding *encoding, const struct term *given, size_t count)
{
	char *rest = encoding->event_terms;
	struct parse *p = encoding->p;
	struct term term;

	if (pmu_file_read_event(rest, sizeof(encoding->event_terms), "%s/events/%s",
				encoding->pmu->path, encoding->event))
		return name_cannot_encode(p, "cannot read its terms from sysfs: %s",
					  strerror(errno));
	while (next_term(&rest, &term)) {
		if (term.value && !strcmp(term.value, "?")) {
			if (!has_key(given, count, term.key))
				return name_cannot_encode(p, "it needs a value for '%s'", term.key);
		} else if (apply_term(encoding, &term)) {
			return name_cannot_encode(p, "its term '%s' in sysfs fits no format",
						  term.key);
		}
	}
	sysfs_read_unit(encoding->pmu, encoding->event, p->out->unit, &p->out->scale);
	p->out->description = "An event that the PMU's driver advertises";
	return 0;
}

int terms_resolve(struct parse *p, const struct pmu *pmu, char *text)
{
	struct encoding encoding = { .p = p, .pmu = pmu };
	struct term terms[MAX_TERMS], term;
	char file[NAME_MAX + 1];
	size_t count = 0;

	p->out->pmu = pmu;
	p->out->event.attr.type = pmu->type;
	while (text && *text && next_term(&text, &term)) {
		if (term.value || sysfs_find(pmu, "format", term.key, file) ||
		    !sysfs_find(pmu, "events", term.key, file)) {
			if (count == MAX_TERMS)
				return name_past_limit(p, "a name has at most %d terms", MAX_TERMS);
			terms[count++] = term;
		} else if (*encoding.event) {
			return name_malformed(p, "'%s' and '%s' are two events", encoding.event,
					      file);
		} else {
			strcpy(encoding.event, file);
		}
	}
	if (*encoding.event && apply_event(&encoding, terms, count))
		return -1;
	for (size_t i = 0; i < count; i++)
		if (apply_term(&encoding, &terms[i]))
			return -1;
	for (int i = 0; i < ATTR_WORDS; i++) {
		__u64 *word = config_word(&p->out->event.attr, i);

		*word = (*word & ~encoding.set[i]) | encoding.bits[i];
	}
	return 0;
}
