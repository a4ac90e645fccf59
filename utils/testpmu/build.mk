# SPDX-License-Identifier: GPL-2.0

# Kernel code, which clang-tidy cannot parse without a configured kernel tree.
$(O)/tidy/utils/testpmu/%: ;
