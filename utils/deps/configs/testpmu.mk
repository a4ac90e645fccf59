# SPDX-License-Identifier: GPL-2.0
# Kbuild takes its makefiles from the source tree alone. This lets an overlay add a file to one.
override kbuild-file = $(or $(wildcard $(src)/Kbuild),$(src)/Makefile) $(wildcard $(obj)/overlay.mk)
