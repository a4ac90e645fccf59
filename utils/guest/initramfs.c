// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>

#include "lib/base/settings.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/protocol.h"

#define CONSOLE_MAJOR 5
#define CONSOLE_MINOR 1

static void align(FILE *archive)
{
	fwrite("\0\0\0", 1, -ftell(archive) & 3, archive);
}

/* The "newc" header. The only device in the archive is the console. */
static void add_header(FILE *archive, const char *name, unsigned int mode, size_t size)
{
	align(archive);
	fprintf(archive, "070701%08X%08X%08X%08X%08X%08X%08zX%08X%08X%08X%08X%08zX%08X%s%c", 0,
		mode, 0, 0, 1, 0, size, 0, 0, CONSOLE_MAJOR, CONSOLE_MINOR, strlen(name) + 1, 0,
		name, 0);
	align(archive);
}

static void add_dir(FILE *archive, const char *name)
{
	add_header(archive, name, S_IFDIR | 0755, 0);
}

static void add_copy(FILE *archive, const char *name, const char *path)
{
	FILE *file = fopen(path, "re");
	char block[65536];
	struct stat stat;

	if (!file || fstat(fileno(file), &stat))
		die("cannot read %s: %s", path, strerror(errno));
	add_header(archive, name, S_IFREG | 0755, stat.st_size);
	while (!feof(file) && !ferror(file))
		fwrite(block, 1, fread(block, 1, sizeof(block), file), archive);
	if (ferror(file))
		die("cannot read %s: %s", path, strerror(errno));
	fclose(file);
}

static void add_built(FILE *archive, const char *name, const char *build)
{
	char *path = xasprintf("%s/%s", build, name);

	add_copy(archive, name, path);
	free(path);
}

static void add_strings(FILE *archive, const char *name, const char **strings, size_t count)
{
	size_t size = 0;

	for (size_t i = 0; i < count; i++)
		size += strlen(strings[i]) + 1;
	add_header(archive, name, S_IFREG | 0644, size);
	for (size_t i = 0; i < count; i++)
		fwrite(strings[i], 1, strlen(strings[i]) + 1, archive);
	free(strings);
}

static void add_settings(FILE *archive)
{
	const char **strings = NULL;
	size_t count = 0;

	for (char **variable = environ; *variable; variable++)
		if (skip_prefix(*variable, SETTING_PREFIX))
			APPEND(strings, count, *variable);
	APPEND(strings, count, SETTING_PREFIX "INTRUSIVE=1");
	if (settings.known_issues && !settings.strict) {
		add_copy(archive, GUEST_KNOWN_ISSUES, settings.known_issues);
		APPEND(strings, count, SETTING_PREFIX "KNOWN_ISSUES=/" GUEST_KNOWN_ISSUES);
	}
	add_strings(archive, GUEST_ENVIRONMENT, strings, count);
}

static void add_binary(FILE *archive, const char *case_name, const char *build)
{
	char *area = xasprintf(GUEST_TESTS "/%.*s", (int)strcspn(case_name, "/"), case_name);
	char *binary = xasprintf(GUEST_TESTS "/%.*s", binary_length(case_name), case_name);

	add_dir(archive, area);
	add_built(archive, binary, build);
	free(area);
	free(binary);
}

static void add_cases(FILE *archive, const struct plan *plan, const char *build)
{
	const char **names = NULL;
	size_t count = 0;

	add_dir(archive, GUEST_TESTS);
	for (size_t i = plan->next; i < plan->count; i++) {
		const char *name = plan->cases[i].name;

		if (plan->cases[i].excluded)
			continue;
		if (!count || !in_same_binary(name, names[count - 1]))
			add_binary(archive, name, build);
		APPEND(names, count, name);
	}
	/* Last, so that the guest misses it if the archive did not fit. */
	add_strings(archive, GUEST_CASES, names, count);
}

FILE *initramfs_pack(const struct plan *plan, const char *build)
{
	FILE *archive = tmpfile();

	if (!archive)
		die("cannot make a temporary file: %s", strerror(errno));
	add_dir(archive, "dev");
	add_header(archive, "dev/console", S_IFCHR | 0600, 0);
	add_dir(archive, "proc");
	add_dir(archive, "sys");
	add_header(archive, "tmp", S_IFDIR | 01777, 0);
	add_built(archive, "init", build);
	add_settings(archive);
	add_cases(archive, plan, build);
	add_header(archive, "TRAILER!!!", 0, 0);
	if (fflush(archive) || ferror(archive))
		die("cannot write the initramfs: %s", strerror(errno));
	return archive;
}
