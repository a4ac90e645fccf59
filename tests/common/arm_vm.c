// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "lib/suite.h"
#include "tests/common/arm_vm.h"

#ifdef __aarch64__
#include <linux/kvm.h>

/* One page, of any size, at address 0. A store to the address after it exits to us. */
#define RAM_BYTES 0x10000
#define IPA_BITS 32
#define GIC_ADDRESS 0x8000000

/*
 * The guest runs with its MMU off, where data would be uncached, so it keeps none in memory.
 * A request is in registers: x1 is the first address, x0 the value of a register access, x2 the
 * iterations of the loop and x3 its level, or EL0_ACCESS. The guest replies with x0.
 */
extern const char vm_code[], vm_loop[], vm_accessors[], vm_code_end[];
#define ACCESSOR_BYTES 8
#define EL0_ACCESS 2
#define ESR_EC_SVC 0x15
asm(".pushsection .rodata\n"
    ".balign 4\n"
    ".globl vm_code, vm_loop, vm_accessors, vm_code_end\n"
    /* Both the reset address and the vector table. */
    "vm_code: msr vbar_el1, xzr\n"
    "mrs x0, sctlr_el1\n"
    "orr x0, x0, #1 << 12\n" /* SCTLR_EL1.I */
    "msr sctlr_el1, x0\n"
    "isb\n"
    "mov x4, #0x10000\n"
    ".Lreply: str x0, [x4]\n"
    "br x1\n"
    /* An exception at EL1, which the other address tells from a reply. */
    ".org vm_code + 0x200\n"
    "mrs x0, esr_el1\n"
    "str x0, [x4, #8]\n"
    /* An exception from EL0 ends the request. */
    ".org vm_code + 0x400\n"
    "mrs x0, esr_el1\n"
    "b .Lreply\n"

    "vm_loop: isb\n"
    "adr x5, .Lel0_access\n"
    "tbnz x3, #1, .Lenter_el0\n"
    "cbz x2, .Lreply\n"
    "cbnz x3, 1f\n"
    "adr x5, 1f\n"
    ".Lenter_el0: msr elr_el1, x5\n"
    "mov x5, #0x3c0\n" /* EL0, with interrupts masked */
    "msr spsr_el1, x5\n"
    "eret\n"
    /* As arch_loop(). */
    "1: .rept 98\n"
    "add x5, x5, x5\n"
    ".endr\n"
    "sub x2, x2, #1\n"
    "cbnz x2, 1b\n"
    "cbnz x3, .Lreply\n"
    "svc #0\n"
    ".Lel0_access: mrs x0, pmcr_el0\n"
    "svc #0\n"

    /* A read and a write for each SYSREG(), in its order. */
    "vm_accessors:\n"
    ".irp op1, s3_0_, s3_3_\n"
    ".irp crn, c9_, c14_\n"
    ".irp crm, c8_, c9_, c10_, c11_, c12_, c13_, c14_, c15_\n"
    ".irp op2, 0, 1, 2, 3, 4, 5, 6, 7\n"
    "mrs x0, \\op1\\crn\\crm\\op2\n"
    "b vm_loop\n"
    "msr \\op1\\crn\\crm\\op2, x0\n"
    "b vm_loop\n"
    ".endr\n"
    ".endr\n"
    ".endr\n"
    ".endr\n"
    "vm_code_end:\n"
    ".popsection");

static int open_kvm(void)
{
	int kvm;

	REQUIRE(hardware);
	target_need_arm_pmu();
	kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	if (kvm < 0 && (errno == EACCES || errno == EPERM))
		case_skip("needs permission to open /dev/kvm: join its group");
	if (kvm < 0 && (errno == ENOENT || errno == ENODEV || errno == ENXIO))
		case_skip("needs /dev/kvm: CONFIG_KVM, and a kernel that boots at EL2");
	return ASSERT_OK(kvm);
}

static void add_memory(int machine)
{
	void *ram =
		mmap(NULL, RAM_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct kvm_userspace_memory_region region = {
		.memory_size = RAM_BYTES,
		.userspace_addr = ASSERT_OK(ram),
	};

	memcpy(ram, vm_code, vm_code_end - vm_code);
	ASSERT_OK(ioctl(machine, KVM_SET_USER_MEMORY_REGION, &region));
}

static void init_vcpu(const struct vm *vm, int vcpu)
{
	struct kvm_vcpu_init init;

	ASSERT_OK(ioctl(vm->machine, KVM_ARM_PREFERRED_TARGET, &init));
	init.features[0] |= !!vm->pmu_version << KVM_ARM_VCPU_PMU_V3;
	ASSERT_OK(ioctl(vcpu, KVM_ARM_VCPU_INIT, &init));
}

/* With a PMU if @vm has a pmu_version. */
static void create(struct vm *vm, int kvm)
{
	vm->machine = ASSERT_OK(
		TEMP_FAILURE_RETRY(ioctl(kvm, KVM_CREATE_VM, KVM_VM_TYPE_ARM_IPA_SIZE(IPA_BITS))));
	add_memory(vm->machine);
	vm->vcpu = ASSERT_OK(ioctl(vm->machine, KVM_CREATE_VCPU, 0));
	vm->run = mmap(NULL, sizeof(*vm->run), PROT_READ | PROT_WRITE, MAP_SHARED, vm->vcpu, 0);
	ASSERT_OK(vm->run);
	init_vcpu(vm, vm->vcpu);
}

void vm_destroy(struct vm *vm)
{
	munmap(vm->run, sizeof(*vm->run));
	close(vm->vcpu);
	close(vm->machine);
}

int vm_add_vcpu(struct vm *vm)
{
	int vcpu = ASSERT_OK(ioctl(vm->machine, KVM_CREATE_VCPU, 1));

	init_vcpu(vm, vcpu);
	return vcpu;
}

static int device_attr(int fd, unsigned int request, unsigned int group, u64 attribute,
		       const void *value)
{
	struct kvm_device_attr attr = {
		.group = group,
		.attr = attribute,
		.addr = (unsigned long)value,
	};

	return ioctl(fd, request, &attr);
}

int vcpu_set_attribute(int vcpu, enum pmu_attribute attribute, const void *value)
{
	return device_attr(vcpu, KVM_SET_DEVICE_ATTR, KVM_ARM_VCPU_PMU_V3_CTRL, attribute, value);
}

int vcpu_get_attribute(int vcpu, enum pmu_attribute attribute, int *value)
{
	return device_attr(vcpu, KVM_GET_DEVICE_ATTR, KVM_ARM_VCPU_PMU_V3_CTRL, attribute, value);
}

int vcpu_has_attribute(int vcpu, enum pmu_attribute attribute)
{
	return device_attr(vcpu, KVM_HAS_DEVICE_ATTR, KVM_ARM_VCPU_PMU_V3_CTRL, attribute, NULL);
}

int vm_add_gic(struct vm *vm)
{
	const u64 distributor = GIC_ADDRESS, redistributors = 2 * GIC_ADDRESS;
	struct kvm_create_device gic = { .type = KVM_DEV_TYPE_ARM_VGIC_V3 };
	int created = ioctl(vm->machine, KVM_CREATE_DEVICE, &gic);

	if (created && errno == ENODEV)
		case_skip("needs a host with a GICv3");
	ASSERT_OK(created);
	ASSERT_OK(device_attr(gic.fd, KVM_SET_DEVICE_ATTR, KVM_DEV_ARM_VGIC_GRP_ADDR,
			      KVM_VGIC_V3_ADDR_TYPE_DIST, &distributor));
	ASSERT_OK(device_attr(gic.fd, KVM_SET_DEVICE_ATTR, KVM_DEV_ARM_VGIC_GRP_ADDR,
			      KVM_VGIC_V3_ADDR_TYPE_REDIST, &redistributors));
	return gic.fd;
}

void gic_init(int gic)
{
	ASSERT_OK(device_attr(gic, KVM_SET_DEVICE_ATTR, KVM_DEV_ARM_VGIC_GRP_CTRL,
			      KVM_DEV_ARM_VGIC_CTRL_INIT, NULL));
}

bool gic_line_level(int gic, int irq)
{
	unsigned int levels = 0;

	ASSERT_OK(
		device_attr(gic, KVM_GET_DEVICE_ATTR, KVM_DEV_ARM_VGIC_GRP_LEVEL_INFO, 0, &levels));
	return levels >> irq & 1;
}

static u64 one_reg(struct vm *vm, unsigned int request, unsigned int reg, u64 value)
{
	struct kvm_one_reg one = { ARM64_SYS_REG(3, reg & 0x80 ? 3 : 0, reg & 0x40 ? 14 : 9,
						 8 + (reg >> 3 & 7), reg & 7),
				   (unsigned long)&value };

	ASSERT_OK(ioctl(vm->vcpu, request, &one));
	return value;
}

u64 vm_save(struct vm *vm, unsigned int reg)
{
	return one_reg(vm, KVM_GET_ONE_REG, reg, 0);
}

void vm_restore(struct vm *vm, unsigned int reg, u64 value)
{
	one_reg(vm, KVM_SET_ONE_REG, reg, value);
}

void vm_create(struct vm *vm)
{
	vm->pmu_version = 0;
	create(vm, open_kvm());
}

void vm_create_with_pmu(struct vm *vm)
{
	int kvm = open_kvm(), type = target_pmu()->type;
	u64 dfr0 = 0;
	struct kvm_one_reg id = { ARM64_SYS_REG(3, 0, 0, 5, 0), (unsigned long)&dfr0 };

	if (!ASSERT_OK(ioctl(kvm, KVM_CHECK_EXTENSION, KVM_CAP_ARM_PMU_V3)))
		case_skip("needs KVM_CAP_ARM_PMU_V3: boot without kvm-arm.mode=protected");
	vm->pmu_version = 1;
	create(vm, kvm);
	ASSERT_OK(vcpu_set_attribute(vm->vcpu, PMU_V3_SET_PMU, &type));
	ASSERT_OK(ioctl(vm->vcpu, KVM_GET_ONE_REG, &id));
	vm->pmu_version = dfr0 >> 8 & 0xf;
	if (!vm->pmu_version)
		case_broken("a vCPU with KVM_ARM_VCPU_PMU_V3 has no PMU in ID_AA64DFR0_EL1");
}

int vm_filter_events(struct vm *vm, unsigned int first, unsigned int count, bool allow)
{
	struct kvm_pmu_event_filter filter = {
		.base_event = first,
		.nevents = count,
		.action = allow ? KVM_PMU_EVENT_ALLOW : KVM_PMU_EVENT_DENY,
	};

	return vcpu_set_attribute(vm->vcpu, PMU_V3_FILTER, &filter);
}

static u64 run_until_reply(struct vm *vm)
{
	u64 reply;
	int result;

	/* With no GIC in the kernel, each change of the PMU's interrupt line gives EINTR. */
	for (; (result = ioctl(vm->vcpu, KVM_RUN, 0)) && errno == EINTR; vm->interruptions++)
		;
	ASSERT_OK(result);
	if (vm->run->exit_reason != KVM_EXIT_MMIO)
		case_broken("the KVM guest stopped with exit_reason %u", vm->run->exit_reason);
	memcpy(&reply, vm->run->mmio.data, sizeof(reply));
	if (vm->run->mmio.phys_addr != RAM_BYTES)
		case_broken("the KVM guest took an exception with ESR_EL1 %#llx", reply);
	return reply;
}

void vm_boot(struct vm *vm)
{
	if (vm->pmu_version)
		ASSERT_OK(vcpu_set_attribute(vm->vcpu, PMU_V3_INIT, NULL));
	run_until_reply(vm);
}

void vm_reset(struct vm *vm)
{
	/* KVM completes the last reply's store at the next KVM_RUN, and would skip an instruction. */
	vm->run->immediate_exit = 1;
	ioctl(vm->vcpu, KVM_RUN, 0);
	vm->run->immediate_exit = 0;
	init_vcpu(vm, vm->vcpu);
	run_until_reply(vm);
}

static u64 request(struct vm *vm, const char *start, u64 value, unsigned int level,
		   unsigned int units)
{
	u64 loops = units * source_instructions.work_per_unit;
	const u64 x[] = { value, start - vm_code, loops, level };

	for (size_t i = 0; i < ARRAY_SIZE(x); i++) {
		struct kvm_one_reg reg = {
			.id = KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE |
			      (KVM_REG_ARM_CORE_REG(regs.regs[0]) + 2 * i),
			.addr = (unsigned long)&x[i],
		};

		ASSERT_OK(ioctl(vm->vcpu, KVM_SET_ONE_REG, &reg));
	}
	overhead_add_calls(1);
	overhead.work_loops += loops;
	return run_until_reply(vm);
}

void vm_work(struct vm *vm, enum level level, unsigned int units)
{
	request(vm, vm_loop, 0, level, units);
}

static const char *accessor(unsigned int reg, bool write)
{
	return vm_accessors + (2UL * reg + write) * ACCESSOR_BYTES;
}

u64 vm_read(struct vm *vm, unsigned int reg)
{
	return request(vm, accessor(reg, false), 0, EL1, 0);
}

void vm_write_and_work(struct vm *vm, unsigned int reg, u64 value, enum level level,
		       unsigned int units)
{
	request(vm, accessor(reg, true), value, level, units);
}

bool vm_write_and_try_el0(struct vm *vm, unsigned int reg, u64 value)
{
	return request(vm, accessor(reg, true), value, EL0_ACCESS, 0) >> 26 == ESR_EC_SVC;
}

bool vm_pmu_interrupts(const struct vm *vm)
{
	return vm->run->s.regs.device_irq_level & KVM_ARM_DEV_PMU;
}

#else

static __noreturn void skip(void)
{
	REQUIRE(hardware);
	target_need_arm_pmu();
	case_skip("needs a build for arm64");
}

void vm_create(struct vm *vm)
{
	skip();
}

void vm_create_with_pmu(struct vm *vm)
{
	skip();
}

void vm_destroy(struct vm *vm)
{
	skip();
}

int vm_add_vcpu(struct vm *vm)
{
	skip();
}

int vcpu_set_attribute(int vcpu, enum pmu_attribute attribute, const void *value)
{
	skip();
}

int vcpu_get_attribute(int vcpu, enum pmu_attribute attribute, int *value)
{
	skip();
}

int vcpu_has_attribute(int vcpu, enum pmu_attribute attribute)
{
	skip();
}

int vm_add_gic(struct vm *vm)
{
	skip();
}

void gic_init(int gic)
{
	skip();
}

bool gic_line_level(int gic, int irq)
{
	skip();
}

u64 vm_save(struct vm *vm, unsigned int reg)
{
	skip();
}

void vm_restore(struct vm *vm, unsigned int reg, u64 value)
{
	skip();
}

int vm_filter_events(struct vm *vm, unsigned int first, unsigned int count, bool allow)
{
	skip();
}

void vm_boot(struct vm *vm)
{
	skip();
}

void vm_reset(struct vm *vm)
{
	skip();
}

void vm_work(struct vm *vm, enum level level, unsigned int units)
{
	skip();
}

u64 vm_read(struct vm *vm, unsigned int reg)
{
	skip();
}

void vm_write_and_work(struct vm *vm, unsigned int reg, u64 value, enum level level,
		       unsigned int units)
{
	skip();
}

bool vm_write_and_try_el0(struct vm *vm, unsigned int reg, u64 value)
{
	skip();
}

bool vm_pmu_interrupts(const struct vm *vm)
{
	skip();
}

#endif

void vm_write(struct vm *vm, unsigned int reg, u64 value)
{
	vm_write_and_work(vm, reg, value, EL1, 0);
}
