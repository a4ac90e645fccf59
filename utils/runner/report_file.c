// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <signal.h>
#include <sys/stat.h>

#include "utils/runner/report_file.h"

static __noreturn void refuse(const char *path)
{
	die("cannot write the report %s: %s", path, strerror(errno));
}

/* In the same folder, so that it can be renamed. */
static int make_draft(const char *path, char **draft)
{
	*draft = xasprintf("%.*s/.report.XXXXXX", (int)(strrchr(path, '/') - path), path);
	return mkstemp(*draft);
}

static char *resolve(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *resolved = realpath(path, NULL), *given, *folder;

	if (resolved)
		return resolved;
	if (errno != ENOENT)
		refuse(path);
	given = slash ? xasprintf("%.*s/", (int)(slash - path), path) : must(strdup("."));
	folder = realpath(given, NULL);
	if (!folder)
		refuse(path);
	resolved = xasprintf("%s/%s", folder, slash ? slash + 1 : path);
	free(folder);
	free(given);
	return resolved;
}

char *report_file_check(const char *path)
{
	struct stat file, output;
	char *resolved, *draft;
	int fd;

	if (!stat(path, &file)) {
		if (!S_ISREG(file.st_mode))
			die("cannot write the report %s: it is not a regular file", path);
		if (!fstat(STDOUT_FILENO, &output) && output.st_dev == file.st_dev &&
		    output.st_ino == file.st_ino)
			die("cannot write the report %s: the TAP goes there", path);
		if (access(path, W_OK))
			refuse(path);
	}
	resolved = resolve(path);
	fd = make_draft(resolved, &draft);
	if (fd < 0)
		refuse(path);
	close(fd);
	unlink(draft);
	free(draft);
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
	char *draft;
	int fd = make_draft(path, &draft);
	bool written = false;

	/* Under ulimit -f, the write then fails and the draft is removed. */
	signal(SIGXFSZ, SIG_IGN);
	if (fd >= 0) {
		FILE *out = must(fdopen(fd, "w"));

		fchmod(fd, mode_for(path));
		write_report(out);
		written = !fflush(out) && !ferror(out) && !fsync(fd);
		written = !fclose(out) && written && !rename(draft, path);
	}
	if (!written) {
		warn("cannot write the report %s", path);
		unlink(draft);
	}
	free(draft);
	return written;
}
