// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "lib/base/version.h"
#include "utils/guest/decompress.h"
#include "utils/guest/image.h"

#define GZIP_MAGIC "\x1f\x8b"
#define XZ_MAGIC "\xfd\x37zXZ"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"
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

/* Only firmware can run the EFI decompressor, and a guest has none. */
static int unpack_zboot(int fd, const char *path, const union head *head)
{
	const char *type = head->zboot.compression;
	size_t size = le32toh(head->zboot.payload_size);
	/* Older kernels call it zstd22. */
	const char *tool = skip_prefix(type, "zstd") ? "zstd" :
			   skip_prefix(type, "gzip") ? "gzip" :
						       NULL;
	int payload, unpacked;

	if (!tool)
		die("the EFI zboot image %s is compressed with '%.32s', not gzip or zstd", path,
		    type);
	payload = copy_part(fd, le32toh(head->zboot.payload_offset), size);
	if (payload < 0)
		die("the EFI zboot image %s is truncated", path);
	unpacked = decompress(tool, payload, path);
	close(payload);
	return unpacked;
}

/* The offsets are those of Documentation/arch/x86/boot.rst. */
static bool is_bzimage(const union head *head)
{
	return skip_prefix(head->bytes + 0x202, "HdrS");
}

static uint32_t field_at(const union head *head, size_t offset)
{
	uint32_t value;

	memcpy(&value, head->bytes + offset, sizeof(value));
	return le32toh(value);
}

/* XEN_ELFNOTE_PHYS32_ENTRY, by which QEMU boots an x86 vmlinux. CONFIG_PVH adds it. */
static bool has_pvh_entry(int fd)
{
	static const char note[] = "\4\0\0\0\10\0\0\0\22\0\0\0Xen";
	size_t size = lseek(fd, 0, SEEK_END);
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	bool found;

	if (bytes == MAP_FAILED)
		return false;
	found = memmem(bytes, size, note, sizeof(note));
	munmap(bytes, size);
	return found;
}

/* An emulator takes seconds to run the decompressor. Returns -1 if it has to. */
static int unpack_bzimage(int fd, const union head *head)
{
	off_t start = ((unsigned char)head->bytes[0x1f1] + 1) * 512 + field_at(head, 0x248);
	size_t size = field_at(head, 0x24c);
	int payload, unpacked;
	char magic[8] = "";
	const char *tool;

	if (pread(fd, magic, sizeof(magic) - 1, start) <= 0)
		return -1;
	tool = skip_prefix(magic, ZSTD_MAGIC) ? "zstd" : skip_prefix(magic, XZ_MAGIC) ? "xz" : NULL;
	/* The uncompressed size follows the stream. */
	payload = tool ? copy_part(fd, start, saturating_sub(size, sizeof(uint32_t))) : -1;
	if (payload < 0)
		return -1;
	unpacked = try_decompress(tool, payload);
	close(payload);
	if (unpacked < 0 || has_pvh_entry(unpacked))
		return unpacked;
	close(unpacked);
	return -1;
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
	else if (is_bzimage(&head) && machine->magic && !strcmp(machine->magic, "HdrS"))
		unpacked = unpack_bzimage(fd, &head);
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

u64 bzimage_version(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[VERSION_TEXT] = "";
	union head head;
	bool found;

	read_head(fd, path, &head);
	found = is_bzimage(&head) &&
		pread(fd, text, sizeof(text) - 1, 0x200 + (field_at(&head, 0x20e) & 0xffff)) > 0;
	close(fd);
	return found ? version_parse(text) : 0;
}
