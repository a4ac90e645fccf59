// SPDX-License-Identifier: GPL-2.0
#include <sys/mman.h>
#include <sys/wait.h>

#include "utils/guest/decompress.h"

static int temporary_file(void)
{
	int fd = memfd_create("unpacked", 0);

	if (fd < 0)
		die("cannot make a temporary file: %s", strerror(errno));
	return fd;
}

int copy_part(int fd, off_t start, size_t size)
{
	char *bytes = must(malloc(size + 1));
	int copy = -1;

	if (pread(fd, bytes, size, start) == (ssize_t)size) {
		copy = temporary_file();
		if (pwrite(copy, bytes, size, 0) != (ssize_t)size)
			die("cannot write a temporary file: %s", strerror(errno));
	}
	free(bytes);
	return copy;
}

int try_decompress(const char *tool, int input)
{
	int output = temporary_file(), status;
	pid_t pid = fork();

	if (!pid) {
		dup2(input, STDIN_FILENO);
		dup2(output, STDOUT_FILENO);
		/* The caller's error is the only one. */
		close(STDERR_FILENO);
		execlp(tool, tool, "-dc", NULL);
		_exit(127);
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		die("cannot run %s: %s", tool, strerror(errno));
	if (!status)
		return output;
	close(output);
	errno = WIFEXITED(status) && WEXITSTATUS(status) == 127 ? ENOENT : EINVAL;
	return -1;
}

int decompress(const char *tool, int input, const char *path)
{
	int output = try_decompress(tool, input);

	if (output < 0 && errno == ENOENT)
		die("unpacking %s needs %s", path, tool);
	if (output < 0)
		die("%s cannot unpack %s: it is damaged", tool, path);
	return output;
}
