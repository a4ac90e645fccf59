// SPDX-License-Identifier: GPL-2.0
/* Becomes the test whose link, .../AREA/BINARY, it was started by. */
#include <libgen.h>
#include <sys/auxv.h>

#include "lib/fixture/child.h"
#include "utils/multicall/table.h"

/* The link's path may be relative, or a name that was found in PATH. */
static void find_own_name(char *name, size_t size)
{
	const char *path = (const char *)getauxval(AT_EXECFN), *slash = strrchr(path, '/');
	char given[PATH_MAX], dir[PATH_MAX];

	snprintf(given, sizeof(given), "%s", path);
	if (!realpath(dirname(given), dir))
		die("cannot find the directory of %s: %s", path, strerror(errno));
	snprintf(name, size, "%s/%s", basename(dir), slash ? slash + 1 : path);
}

int main(int argc, char **argv)
{
	char name[2 * (NAME_MAX + 1)];

	die_status = KSFT_FAIL;
	/* Such a child has executed /proc/self/exe, which is no link of ours. */
	child_resume_after_exec(argc, argv);
	find_own_name(name, sizeof(name));
	for (const struct binary *binary = binaries; binary->name; binary++)
		if (!strcmp(binary->name, name))
			return binary->main(argc, argv);
	die("there is no test '%s': run me by a link, tests/AREA/BINARY", name);
}
