# SPDX-License-Identifier: GPL-2.0
# What run.sh needs to run any static program in a guest.

$(O)/boot/init: $(O)/obj/utils/boot/init.o $(LIBRARIES)
	$(link)
$(O)/boot/qemu: $(call objects,utils/boot/qemu.c $(addprefix utils/guest/,machine.c image.c decompress.c)) $(LIBRARIES)
	$(link)
