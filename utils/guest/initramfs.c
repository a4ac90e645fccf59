// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/stat.h>

#include "lib/base/settings.h"
#include "utils/guest/image.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/modules.h"
#include "utils/guest/prepare.h"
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

static void add_text(FILE *archive, const char *name, unsigned int mode, const char *text)
{
	add_header(archive, name, mode, strlen(text));
	fputs(text, archive);
}

/* Closes @fd, which is the file @path. */
static void add_contents(FILE *archive, const char *name, int fd, const char *path)
{
	char block[65536];
	struct stat stat;
	ssize_t got;

	if (fd < 0 || fstat(fd, &stat))
		die("cannot read %s: %s", path, strerror(errno));
	add_header(archive, name, S_IFREG | 0755, stat.st_size);
	for (off_t done = 0; (got = pread(fd, block, sizeof(block), done)) > 0; done += got)
		fwrite(block, 1, got, archive);
	if (got)
		die("cannot read %s: %s", path, strerror(errno));
	close(fd);
}

static void add_copy(FILE *archive, const char *name, const char *path)
{
	add_contents(archive, name, open(path, O_RDONLY | O_CLOEXEC), path);
}

static void add_built(FILE *archive, const char *name, const char *program)
{
	char *path = xasprintf("%s/%s", guest_files.build, program);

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

static bool is_host_path(const char *variable)
{
	return skip_prefix(variable, SETTING_PREFIX "SOURCE=") ||
	       skip_prefix(variable, SETTING_PREFIX "TESTS=");
}

static void add_settings(FILE *archive)
{
	const char **strings = NULL;
	size_t count = 0;

	for (char **variable = environ; *variable; variable++)
		if (skip_prefix(*variable, SETTING_PREFIX) && !is_host_path(*variable))
			APPEND(strings, count, *variable);
	APPEND(strings, count, SETTING_PREFIX "INTRUSIVE=1");
	if (settings.known_issues && !settings.strict) {
		add_copy(archive, GUEST_KNOWN_ISSUES, settings.known_issues);
		APPEND(strings, count, SETTING_PREFIX "KNOWN_ISSUES=/" GUEST_KNOWN_ISSUES);
	}
	add_strings(archive, GUEST_ENVIRONMENT, strings, count);
}

static void add_links(FILE *archive, const struct plan *plan)
{
	add_dir(archive, GUEST_TESTS);
	for (size_t i = plan->next; i < plan->count; i++) {
		const char *name = plan->cases[i].name;
		char *path;

		if (i > plan->next && in_same_binary(name, plan->cases[i - 1].name))
			continue;
		path = xasprintf(GUEST_TESTS "/%.*s", (int)strcspn(name, "/"), name);
		if (i == plan->next || !in_same_area(name, plan->cases[i - 1].name))
			add_dir(archive, path);
		free(path);
		path = xasprintf(GUEST_TESTS "/%.*s", binary_length(name), name);
		add_text(archive, path, S_IFLNK | 0777, "/all-tests");
		free(path);
	}
}

/* The guest holds the kernel, the archive and its contents at once. With less, it dies silently. */
static void check_memory(FILE *archive, const struct options *options)
{
	u64 has = machine_memory_mb(options), needs;
	struct stat kernel = { 0 };

	stat(image_unpack(machine_find(options->vm), guest_files.kernel), &kernel);
	needs = ((kernel.st_size + 2ULL * ftell(archive)) >> 20) + MIN_FREE_MB;
	if (has < needs)
		die(TOO_LITTLE_MEMORY "; it has %llu MB, and needs more than %llu%s", has, needs,
		    module_count ? " with these modules" : "");
}

static void add_modules(FILE *archive, const struct options *options)
{
	add_dir(archive, GUEST_MODULES);
	for (size_t i = 0; i < module_count; i++) {
		const char *path = modules[i].path, *slash = strrchr(path, '/');
		char *name = xasprintf(GUEST_MODULES "/%05zu%c%s", i,
				       modules[i].required ? MODULE_REQUIRED : MODULE_OPTIONAL,
				       slash ? slash + 1 : path);

		add_contents(archive, name, module_open(&modules[i]), path);
		free(name);
		/* A distribution's tree has gigabytes of them. */
		check_memory(archive, options);
	}
}

static FILE *open_archive(const char *init)
{
	FILE *archive = tmpfile();

	if (!archive)
		die("cannot make a temporary file: %s", strerror(errno));
	add_dir(archive, "dev");
	add_header(archive, "dev/console", S_IFCHR | 0600, 0);
	add_dir(archive, "proc");
	add_built(archive, "init", init);
	return archive;
}

static FILE *add_trailer(FILE *archive)
{
	add_header(archive, "TRAILER!!!", 0, 0);
	if (fflush(archive) || ferror(archive))
		die("cannot write the initramfs: %s", strerror(errno));
	return archive;
}

FILE *initramfs_for_loader(void)
{
	return add_trailer(open_archive("loader"));
}

static FILE *begin_archive(const struct plan *plan)
{
	FILE *archive = open_archive("init");

	add_dir(archive, "sys");
	add_header(archive, "tmp", S_IFDIR | 01777, 0);
	add_settings(archive);
	add_links(archive, plan);
	return archive;
}

static FILE *end_archive(FILE *archive, const struct options *options)
{
	add_copy(archive, "all-tests", guest_files.tests);
	check_memory(archive, options);
	if (module_count)
		add_modules(archive, options);
	add_text(archive, GUEST_COMPLETE, S_IFREG | 0644, "");
	return add_trailer(archive);
}

FILE *initramfs_for_cases(const struct options *options, const struct plan *plan, unsigned int job)
{
	FILE *archive = begin_archive(plan);
	const char **names = NULL;
	size_t count = 0;

	for (size_t i = plan->next; i < plan->count; i++)
		if (!plan->cases[i].excluded && plan->cases[i].job == job)
			APPEND(names, count, plan->cases[i].name);
	add_strings(archive, GUEST_CASES, names, count);
	return end_archive(archive, options);
}

FILE *initramfs_for_shell(const struct options *options, const struct plan *plan,
			  const char *commands)
{
	FILE *archive = begin_archive(plan);

	add_text(archive, commands ? GUEST_COMMANDS : GUEST_TERMINAL, S_IFREG | 0644,
		 commands ?: "");
	add_dir(archive, "bin");
	add_copy(archive, GUEST_BUSYBOX, guest_files.busybox);
	add_built(archive, "bin/pmu", "pmu");
	/* It finds the tests beside itself. */
	add_built(archive, "pmu-selftests", "pmu-selftests");
	add_text(archive, "bin/pmu-selftests", S_IFLNK | 0777, "/pmu-selftests");
	return end_archive(archive, options);
}
