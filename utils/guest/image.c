// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "lib/base/version.h"
#include "utils/guest/image.h"

#define GZIP_MAGIC "\x1f\x8b"
#define ZBOOT_MAGIC "MZ\0\0zimg"

/* The start of a file. The struct is from drivers/firmware/efi/libstub/zboot-header.S. */
union head {
	char bytes[1024];
	struct {
		char magic[8];
		uint32_t payload_offset, payload_size, reserved[2];
		char compression[32];
	} zboot;
};

/* QEMU inherits it. */
static int temporary_file(void)
{
	int fd = memfd_create("kernel", 0);

	if (fd < 0)
		die("cannot make a temporary file: %s", strerror(errno));
	return fd;
}

static void read_head(int fd, const char *path, union head *head)
{
	ssize_t got;

	memset(head, 0, sizeof(*head));
	got = fd < 0 ? -1 : pread(fd, head, sizeof(*head) - 1, 0);
	if (got < 0)
		die("cannot read the kernel image %s: %s", path, strerror(errno));
	if (!got)
		die("the kernel image %s is empty", path);
}

int decompress(const char *tool, int input, const char *path)
{
	int output = temporary_file(), status;
	pid_t pid = fork();

	if (!pid) {
		dup2(input, STDIN_FILENO);
		dup2(output, STDOUT_FILENO);
		/* The error below is the only one. */
		close(STDERR_FILENO);
		execlp(tool, tool, "-dc", NULL);
		_exit(127);
	}
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		die("cannot run %s: %s", tool, strerror(errno));
	if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
		die("unpacking %s needs %s", path, tool);
	if (status)
		die("%s cannot unpack %s: it is damaged", tool, path);
	return output;
}

/* Only firmware can run the EFI decompressor, and a guest has none. */
static int unpack_zboot(int fd, const char *path, const union head *head)
{
	const char *type = head->zboot.compression;
	size_t size = le32toh(head->zboot.payload_size);
	/* Older kernels call it zstd22. */
	const char *tool = skip_prefix(type, "zstd") ? "zstd" :
			   skip_prefix(type, "gzip") ? "gzip" :
						       NULL;
	int payload = temporary_file();
	char *bytes = must(malloc(size + 1));
	int unpacked;

	if (!tool)
		die("the EFI zboot image %s is compressed with '%.32s', not gzip or zstd", path,
		    type);
	if (pread(fd, bytes, size, le32toh(head->zboot.payload_offset)) != (ssize_t)size)
		die("the EFI zboot image %s is truncated", path);
	if (pwrite(payload, bytes, size, 0) != (ssize_t)size)
		die("cannot write a temporary file: %s", strerror(errno));
	unpacked = decompress(tool, payload, path);
	close(payload);
	free(bytes);
	return unpacked;
}

const char *image_unpack(const struct machine *machine, const char *path)
{
	static const char *last_path, *result;
	int fd, unpacked = -1;
	union head head;

	if (path == last_path)
		return result;
	last_path = result = path;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	read_head(fd, path, &head);
	if (!memcmp(head.zboot.magic, ZBOOT_MAGIC, sizeof(head.zboot.magic)))
		unpacked = unpack_zboot(fd, path, &head);
	else if (skip_prefix(head.bytes, GZIP_MAGIC))
		unpacked = decompress("gzip", fd, path);
	close(fd);
	if (unpacked >= 0) {
		read_head(unpacked, path, &head);
		result = xasprintf("/proc/self/fd/%d", unpacked);
	}
	if (!skip_prefix(head.bytes, ELFMAG) &&
	    !(machine->magic && skip_prefix(head.bytes + machine->magic_offset, machine->magic)))
		die("%s is not a kernel image for %s", path, machine->name);
	return result;
}

/* The offsets are those of Documentation/arch/x86/boot.rst. */
u64 bzimage_version(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[VERSION_TEXT] = "";
	union head head;
	uint16_t offset;
	bool found;

	read_head(fd, path, &head);
	memcpy(&offset, head.bytes + 0x20e, sizeof(offset));
	found = skip_prefix(head.bytes + 0x202, "HdrS") &&
		pread(fd, text, sizeof(text) - 1, 0x200 + le16toh(offset)) > 0;
	close(fd);
	return found ? version_parse(text) : 0;
}
