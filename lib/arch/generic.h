/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_ARCH_GENERIC_H
#define LIB_ARCH_GENERIC_H

#define ARCH_LOOP_IS_EXACT 0

static inline __attribute__((always_inline)) void arch_loop(unsigned long iterations)
{
	/* Its instruction count is unknown. */
	for (volatile unsigned long i = 0; i < iterations * (LOOP_INSTRUCTIONS / 5); i++)
		;
}

#define ARCH_GENERAL_REGISTERS 0
#define ARCH_SAVED_REGISTER(context, n) 0
#define ARCH_REG_IP 0
#define ARCH_REG_SP 0
#define ARCH_REG_MARK 0

/* The ip and sp are unknown. */
static inline struct arch_location arch_load(const void *address, unsigned long mark)
{
	(void)*(const volatile char *)address;
	return (struct arch_location) { 0 };
}

#endif
