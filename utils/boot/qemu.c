// SPDX-License-Identifier: GPL-2.0
/* qemu GUEST KERNEL INITRAMFS KERNEL-ARGS QEMU-ARGS: becomes the QEMU that --vm would start. */
#include "utils/guest/machine.h"

int main(int argc, char **argv)
{
	struct options options = { 0 };
	const char *const *command;

	if (argc != 6)
		die("this is for utils/boot/run.sh");
	options.vm = argv[1];
	options.append = argv[4];
	options.qemu_args = argv[5];
	command = machine_command(&options,
				  &(struct boot) { .kernel = argv[2], .initramfs = argv[3] });
	execvp(command[0], (char *const *)command);
	die("cannot run %s: %s", command[0], strerror(errno));
}
