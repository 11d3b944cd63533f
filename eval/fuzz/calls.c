// SPDX-License-Identifier: BSD-2-Clause
#include "calls.h"

#include <imx6q/devices.h>
#include <abi/gate.h>

#include "../../monitor/table.h"

#define PAGE HAL_PAGE_SIZE
#define USER_BITS 0x83eU
#define KERNEL_BITS 0x1eU
#define READ_ONLY_AND_XN 0x201U

enum argument {
	NOTHING,
	NUMBER,
	SPACE,
	USER_ONLY_SPACE,
	ADDRESS,
	LAST_ADDRESS,
	DESCRIPTOR,
	ACCESS,
	REGISTER,
	SESSION,
	THREAD,
	PC,
	CPSR,
	SP,
	LR,
	TLS,
	SIGNAL,
	HANDLER,
	FRAME,
	CACHE_ACTION,
	PHYSICAL,
	SHIELD,
	SHIELDED_THREAD,
	SHARED_ADDRESS,
};

#define ARGUMENTS(id, function, text, subject, ...) \
	[RM_SMC_##id - RM_SMC_BASE] = { __VA_ARGS__ },
static const uint8_t arguments[RM_SMC_COUNT][7] = { MON_CALL_TABLE(ARGUMENTS) };

/* What earlier arguments of the same call chose. */
struct chosen {
	uint32_t address;
	const struct fuzz_thread *thread;
};

uint32_t fuzz_address(struct fuzz_step *step)
{
	static const uint32_t addresses[] = {
		FUZZ_APP,      FUZZ_APP,    FUZZ_APP + PAGE,
		FUZZ_APP_DATA, 0,	    FUZZ_APP + 2 * PAGE,
		0x31000,       0xff000,	    0x100000,
		0x7efff000,    RM_USER_END, RM_GATE_KEY_PAGE,
		0x80100000,    0xe0000000,  0xe0020000,
		0xffff0000,
	};

	return fuzz_mostly(step, FUZZ_PICK(step, addresses));
}

uint32_t fuzz_shared_address(struct fuzz_step *step)
{
	static const uint32_t addresses[] = {
		RM_SHIELD_SHARED_START,	       RM_SHIELD_SHARED_START + PAGE,
		RM_SHIELD_BOUNCE(4),	       RM_USER_END - PAGE,
		RM_SHIELD_SHARED_START - PAGE, RM_USER_END,
	};

	return fuzz_mostly(step, FUZZ_PICK(step, addresses));
}

uint32_t fuzz_frame(struct fuzz_step *step, const struct fuzz_names *names)
{
	static const uint32_t others[] = {
		0x10100000,
		RM_KEY_POOL_BASE,
		RM_TABLE_POOL_BASE,
		RM_CODE_POOL_BASE,
		RM_OPTEE_RAM_BASE,
		RM_DISPLAY_RAM_BASE,
		RM_SHIELD_RAM_BASE + PAGE,
		RM_SHARED_POOL_BASE,
		RM_LINUX_FB_BASE,
		IMX6_SRC,
		IMX6_ENET,
		0x02600000,
		0x60000000,
		IMX6_L2,
	};

	if (fuzz_one_in(step, 4))
		return fuzz_mostly(step, FUZZ_PICK(step, others));
	return fuzz_mostly(step, FUZZ_PICK(step, names->frames));
}

static uint32_t descriptor(struct fuzz_step *step,
			   const struct fuzz_names *names, uint32_t address)
{
	uint32_t page = (address - FUZZ_APP) / PAGE;
	uint32_t frame = page < FUZZ_APP_PAGES && !fuzz_one_in(step, 8) ?
				 names->frames[page] :
				 fuzz_frame(step, names);

	return frame | (address >= RM_KERNEL_START ? KERNEL_BITS : USER_BITS) |
	       (fuzz_byte(step) * 0x101U & READ_ONLY_AND_XN);
}

static uint32_t device_register(struct fuzz_step *step)
{
	static const uint32_t devices[] = { IMX6_CCM, IMX6_ANATOP, IMX6_GPC,
					    IMX6_SRC, IMX6_IOMUXC };
	uint32_t device = FUZZ_PICK(step, devices);

	return device + (fuzz_byte(step) % 160) * sizeof(uint32_t);
}

static uint32_t any_space(struct fuzz_step *step,
			  const struct fuzz_names *names)
{
	uint8_t choice = fuzz_byte(step);

	return choice < 208 ? names->first_space + choice % FUZZ_SPACES :
			      FUZZ_USER_ONLY(choice);
}

static uint32_t usual_value(struct fuzz_step *step, enum argument argument,
			    const struct fuzz_names *names,
			    struct chosen *chosen)
{
	switch (argument) {
	case NUMBER:
		return fuzz_number(step);
	case SPACE:
		return any_space(step, names);
	case USER_ONLY_SPACE:
		return FUZZ_USER_ONLY(fuzz_byte(step));
	case ADDRESS:
		return chosen->address = fuzz_address(step);
	case LAST_ADDRESS:
		return (fuzz_one_in(step, 2) ? chosen->address :
					       fuzz_address(step)) |
		       (PAGE - 1);
	case DESCRIPTOR:
		return descriptor(step, names, chosen->address);
	case ACCESS:
		return fuzz_byte(step) % 8;
	case REGISTER:
		return device_register(step);
	case SESSION:
		return FUZZ_PICK(step, names->sessions);
	case THREAD:
		chosen->thread = &FUZZ_PICK(step, names->threads);
		return chosen->thread->handle;
	case PC:
		return chosen->thread->pc - (fuzz_one_in(step, 8) ? 4 : 0);
	case CPSR:
		return chosen->thread->cpsr;
	case SP:
		return chosen->thread->sp;
	case LR:
		return chosen->thread->lr;
	case TLS:
		return chosen->thread->tls;
	case SIGNAL:
		return 1 + fuzz_byte(step) % 2;
	case HANDLER:
		return FUZZ_HANDLER(fuzz_byte(step));
	case FRAME:
		return chosen->thread->sp - 8 * (1 + fuzz_byte(step));
	case CACHE_ACTION:
		return fuzz_byte(step) % 5;
	case PHYSICAL:
		return fuzz_frame(step, names) + fuzz_byte(step);
	case SHIELD:
		return FUZZ_PICK(step, names->shielded) >>
		       RM_SHIELD_NUMBER_BITS;
	case SHIELDED_THREAD:
		return FUZZ_PICK(step, names->shielded);
	case SHARED_ADDRESS:
		return chosen->address = fuzz_shared_address(step);
	default:
		return 0;
	}
}

uint32_t fuzz_call_id(uint8_t kind)
{
	if (kind < 3 * RM_SMC_COUNT)
		return RM_SMC_BASE + kind % RM_SMC_COUNT;
	return kind % 4 ? RM_SMC_MAP : RM_SMC_UNMAP;
}

void fuzz_arguments(struct fuzz_step *step, const struct fuzz_names *names,
		    uint32_t r[8])
{
	struct chosen chosen = { .thread = names->threads };

	for (int i = 1; i < 8; i++) {
		enum argument argument = arguments[r[0] - RM_SMC_BASE][i - 1];

		r[i] = fuzz_mostly(step,
				   usual_value(step, argument, names, &chosen));
	}
}
