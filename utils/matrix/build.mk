# SPDX-License-Identifier: GPL-2.0

.PHONY: matrix
matrix: ## run the suite on every kernel that Debian serves, and update the table of defects
	@O=$(O) utils/matrix/run.sh $(KERNELS)
	@utils/matrix/table.sh >$(O)/matrix/page && cp $(O)/matrix/page docs/kernel-bugs.md
