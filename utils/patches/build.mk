# SPDX-License-Identifier: GPL-2.0

.PHONY: patched
patched: ## build Linux 7.3 with our patches and the test PMU, and run --strict on it in two guests
	@O=$(O) utils/patches/run.sh $(or $(GUESTS),arm64 skylake)
