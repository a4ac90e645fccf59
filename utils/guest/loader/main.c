// SPDX-License-Identifier: GPL-2.0
/*
 * The first process of a snapshot. It waits until QEMU's fw_cfg device has an initramfs for it,
 * unpacks that, and executes its /init. It uses libc alone, so that no edit outdates a snapshot.
 */
#include <endian.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "utils/guest/protocol.h"

/* From QEMU's docs/specs/fw_cfg.rst, and its virt machine. All numbers are big-endian. */
#define FW_CFG_BASE 0x09020000
#define FW_CFG_FILE_DIR 0x19
#define FW_CFG_DMA_READ 0x02
#define FW_CFG_DMA_SELECT 0x08

struct fw_cfg_file {
	uint32_t size;
	uint16_t select, reserved;
	char name[56];
};

struct fw_cfg_directory {
	uint32_t count;
	struct fw_cfg_file files[63];
};

struct fw_cfg_dma {
	uint32_t control, length;
	uint64_t address;
};

static volatile struct {
	uint64_t data, selector, dma;
} *fw_cfg;

#define PAGEMAP_PFN ((1ULL << 55) - 1)
#define CPIO_HEADER_SIZE 110

static size_t page_size;
static int pagemap;

static void *map_pages(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (pages == MAP_FAILED)
		err(1, "cannot map %zu bytes", size);
	return pages;
}

static uint64_t physical_address(const volatile void *page)
{
	uint64_t entry;

	if (pread(pagemap, &entry, sizeof(entry), (uintptr_t)page / page_size * sizeof(entry)) < 0)
		err(1, "cannot read the pagemap");
	return (entry & PAGEMAP_PFN) * page_size;
}

/* Continues in the selected item if @select is 0. QEMU completes the transfer at once. */
static void read_page(uint16_t select, void *page)
{
	static volatile struct fw_cfg_dma *dma;

	dma = dma ?: map_pages(page_size);
	dma->control = htobe32(FW_CFG_DMA_READ | (select ? select << 16 | FW_CFG_DMA_SELECT : 0));
	dma->length = htobe32(page_size);
	dma->address = htobe64(physical_address(page));
	fw_cfg->dma = htobe64(physical_address(dma));
	__sync_synchronize();
	if (dma->control)
		errx(1, "fw_cfg's DMA failed");
}

/* It spins, as the clock of an idle guest would race ahead until the snapshot is taken. */
static struct fw_cfg_file wait_for_archive(void)
{
	struct fw_cfg_directory *directory = map_pages(page_size);

	for (;;) {
		read_page(FW_CFG_FILE_DIR, directory);
		for (uint32_t i = 0; i < be32toh(directory->count); i++)
			if (!strcmp(directory->files[i].name, LOADER_ARCHIVE))
				return directory->files[i];
	}
}

static int create(const char *name, unsigned int mode, const char *data, size_t size)
{
	char target[PATH_MAX];
	int fd;

	if (S_ISDIR(mode))
		return mkdir(name, mode) && access(name, F_OK);
	if (S_ISLNK(mode)) {
		snprintf(target, sizeof(target), "%.*s", (int)size, data);
		return symlink(target, name);
	}
	/* The only device is the console, which we have too. */
	if (!S_ISREG(mode))
		return 0;
	fd = creat(name, mode);
	return fd < 0 || write(fd, data, size) != (ssize_t)size || close(fd);
}

static size_t align(size_t offset)
{
	return (offset + 3) & ~3UL;
}

static void unpack(const char *archive)
{
	for (size_t offset = 0;;) {
		const char *name = archive + offset + CPIO_HEADER_SIZE;
		unsigned int mode, size, name_size;

		if (sscanf(archive + offset, "070701%*8x%8x%*32c%8x%*32c%8x", &mode, &size,
			   &name_size) != 3)
			errx(1, "the initramfs is damaged");
		if (!strcmp(name, "TRAILER!!!"))
			return;
		offset = align(offset + CPIO_HEADER_SIZE + name_size);
		if (create(name, mode, archive + offset, size))
			err(1, "cannot create /%s", name);
		offset = align(offset + size);
	}
}

/* Leaves no file or mount behind. */
static void open_devices(void)
{
	if (mount("proc", "/proc", "proc", 0, NULL) || mknod("/mem", S_IFCHR | 0600, makedev(1, 1)))
		err(1, "cannot mount /proc, or make /mem");
	pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
	fw_cfg = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		      open("/mem", O_RDWR | O_SYNC | O_CLOEXEC), FW_CFG_BASE);
	if (pagemap < 0 || fw_cfg == MAP_FAILED)
		err(1, "cannot open the pagemap, or map fw_cfg");
	umount2("/proc", MNT_DETACH);
	unlink("/mem");
	unlink("/init");
}

int main(void)
{
	struct fw_cfg_file file;
	mode_t mask = umask(0);
	char *archive;

	page_size = getpagesize();
	open_devices();
	puts(LOADER_READY);
	file = wait_for_archive();
	archive = map_pages(be32toh(file.size));
	for (size_t done = 0; done < be32toh(file.size); done += page_size)
		read_page(done ? 0 : be16toh(file.select), archive + done);
	unpack(archive);
	umask(mask);
	execl("/init", "/init", NULL);
	err(1, "cannot run /init");
}
