# SPDX-License-Identifier: GPL-2.0

.PHONY: soak
soak: ## look for false alarms in 1,000 runs here and 70 in guests; takes over an hour
	@O=$(O) utils/soak/soak.sh native 1000 && O=$(O) utils/soak/soak.sh guests 50 && \
		O=$(O) utils/soak/soak.sh x86 20
