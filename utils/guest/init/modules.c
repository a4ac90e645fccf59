// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <glob.h>
#include <sys/syscall.h>

#include "lib/harness/kernel_log.h"
#include "utils/guest/init/modules.h"
#include "utils/guest/protocol.h"

/* Returns false if it lacks a symbol, which another module may yet export. */
static bool load(const char *path, bool last_try)
{
	const char *mark = path + strspn(path, GUEST_MODULES "/0123456789");
	int fd = open(path, O_RDONLY), log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK), error;
	bool lacks_device;

	/* The errno tells little: a missing symbol is ENOENT. */
	if (log >= 0)
		lseek(log, 0, SEEK_END);
	error = syscall(SYS_finit_module, fd, "", 0) ? errno : 0;
	lacks_device = *mark == MODULE_OPTIONAL && (error == ENODEV || error == ENXIO);
	if (error == ENOSYS)
		die("--modules needs a kernel with CONFIG_MODULES");
	if (error && error != EEXIST && !lacks_device && (error != ENOENT || last_try))
		die("cannot load %s: %s; the kernel says: %s", mark + 1,
		    error == ENOENT ? "give --modules those that it depends on too" :
				      strerror(error),
		    kernel_log_next(log) ?: "nothing");
	close(log);
	close(fd);
	return error != ENOENT;
}

/* Each that loads is deleted. Returns how many did. */
static size_t load_round(bool last_try, size_t *left)
{
	size_t loaded = 0;
	glob_t found;

	*left = 0;
	if (glob(GUEST_MODULES "/*", 0, NULL, &found))
		return 0;
	for (size_t i = 0; i < found.gl_pathc; i++)
		loaded += load(found.gl_pathv[i], last_try) && !unlink(found.gl_pathv[i]);
	*left = found.gl_pathc - loaded;
	globfree(&found);
	return loaded;
}

void load_modules(void)
{
	size_t left, loaded;

	if (access(GUEST_MODULES, F_OK))
		return;
	/* So that a warning in a module's init function fails the first case. */
	if (!access(GUEST_CASES, F_OK) && kernel_log_open())
		kernel_log_share();
	do
		loaded = load_round(false, &left);
	while (loaded && left);
	if (left)
		load_round(true, &left);
}
