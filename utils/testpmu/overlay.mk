# SPDX-License-Identifier: GPL-2.0
# Appended to the kernel's kernel/events/Makefile; see utils/deps/configs/testpmu.mk.
obj-y += $(addprefix testpmu/,control.o sampler.o tracer.o uncore.o)
