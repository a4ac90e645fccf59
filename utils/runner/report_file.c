// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <signal.h>
#include <sys/stat.h>

#include "utils/runner/report_file.h"

static __noreturn void die_unwritable(const char *path)
{
	die("cannot write the report %s: %s", path, strerror(errno));
}

/* In the same directory, so that it can be renamed. */
static int create_temp(const char *path, char **temp_path)
{
	*temp_path = xasprintf("%.*s/.report.XXXXXX", (int)(strrchr(path, '/') - path), path);
	return mkstemp(*temp_path);
}

static char *resolve(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *resolved = realpath(path, NULL), *given, *dir;

	if (resolved)
		return resolved;
	if (errno != ENOENT)
		die_unwritable(path);
	given = slash ? xasprintf("%.*s/", (int)(slash - path), path) : must(strdup("."));
	dir = realpath(given, NULL);
	if (!dir)
		die_unwritable(path);
	resolved = xasprintf("%s/%s", dir, slash ? slash + 1 : path);
	free(dir);
	free(given);
	return resolved;
}

char *report_file_check(const char *path)
{
	struct stat file, output;
	char *resolved, *temp_path;
	int fd;

	if (!stat(path, &file)) {
		if (!S_ISREG(file.st_mode))
			die("cannot write the report %s: it is not a regular file", path);
		if (!fstat(STDOUT_FILENO, &output) && output.st_dev == file.st_dev &&
		    output.st_ino == file.st_ino)
			die("cannot write the report %s: the TAP goes there", path);
		if (access(path, W_OK))
			die_unwritable(path);
	}
	resolved = resolve(path);
	fd = create_temp(resolved, &temp_path);
	if (fd < 0)
		die_unwritable(path);
	close(fd);
	unlink(temp_path);
	free(temp_path);
	return resolved;
}

/* That of the file which it replaces, or else that of any new file. */
static mode_t mode_for(const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	return stat(path, &old) ? 0666 & ~mask : old.st_mode & 0777;
}

bool report_file_write(const char *path, void (*write_report)(FILE *))
{
	char *temp_path;
	int fd = create_temp(path, &temp_path);
	bool written = false;

	/* Under ulimit -f, the write then fails and the temporary file is removed. */
	signal(SIGXFSZ, SIG_IGN);
	if (fd >= 0) {
		FILE *out = must(fdopen(fd, "w"));

		fchmod(fd, mode_for(path));
		write_report(out);
		written = !fflush(out) && !ferror(out) && !fsync(fd);
		written = !fclose(out) && written && !rename(temp_path, path);
	}
	if (!written) {
		warn("cannot write the report %s", path);
		unlink(temp_path);
	}
	free(temp_path);
	return written;
}
