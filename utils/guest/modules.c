// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

#include "utils/guest/decompress.h"
#include "utils/guest/modules.h"

#define MAX_OPEN_DIRS 16

static const struct format {
	const char *suffix, *decompressor;
} formats[] = { { ".ko" }, { ".ko.xz", "xz" }, { ".ko.zst", "zstd" }, { ".ko.gz", "gzip" } };

struct module *modules;
size_t module_count;

static const struct format *format_of(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		size_t stem = saturating_sub(strlen(path), strlen(formats[i].suffix));

		if (!strcmp(path + stem, formats[i].suffix))
			return &formats[i];
	}
	return NULL;
}

static int add_if_module(const char *path, const struct stat *file, int type, struct FTW *unused)
{
	if (type == FTW_F && format_of(path))
		APPEND(modules, module_count, ((struct module) { must(strdup(path)), false }));
	return 0;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct module *)a)->path, ((const struct module *)b)->path);
}

static void add_directory(const char *path)
{
	/* The slash follows a link. Those inside are not followed: "build" leads to another tree. */
	char *top = xasprintf("%s/.", path);
	size_t first = module_count;

	if (nftw(top, add_if_module, MAX_OPEN_DIRS, FTW_PHYS))
		die("cannot read the modules in %s: %s", path, strerror(errno));
	if (module_count == first)
		die("%s holds no modules: run make modules first", path);
	qsort(modules + first, module_count - first, sizeof(*modules), compare_paths);
	free(top);
}

void modules_add(const char *path)
{
	struct stat file;

	if (stat(path, &file))
		die("cannot read the modules at %s: %s", path, strerror(errno));
	if (S_ISDIR(file.st_mode))
		add_directory(path);
	else if (format_of(path))
		APPEND(modules, module_count, ((struct module) { must(strdup(path)), true }));
	else
		die("%s is neither a directory nor a module (.ko, .ko.xz, .ko.zst, .ko.gz)", path);
}

int module_open(const struct module *module)
{
	const char *tool = format_of(module->path)->decompressor;
	int fd = open(module->path, O_RDONLY | O_CLOEXEC), unpacked;

	if (fd < 0)
		die("cannot read the module %s: %s", module->path, strerror(errno));
	if (!tool)
		return fd;
	unpacked = decompress(tool, fd, module->path);
	close(fd);
	return unpacked;
}
