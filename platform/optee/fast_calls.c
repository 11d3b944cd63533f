// SPDX-License-Identifier: BSD-2-Clause
/*
 * Of OP-TEE's fast calls, only those that Linux's driver makes. With the others
 * it could name a core's entry, or have the secure world take a spinlock at an
 * address of its choice, and so fault or wait for ever.
 */
#include <config.h>
#include <hal/defence.h>
#include <hal/soc.h>
#include <optee_msg.h>
#include <sm/optee_smc.h>
#include <tee/entry_fast.h>

static bool is_offered(uint32_t id)
{
	switch (id) {
	case OPTEE_SMC_CALLS_UID:
	case OPTEE_SMC_CALLS_REVISION:
	case OPTEE_SMC_CALL_GET_OS_REVISION:
	case OPTEE_SMC_EXCHANGE_CAPABILITIES:
	case OPTEE_SMC_GET_SHM_CONFIG:
	case OPTEE_SMC_GET_THREAD_COUNT:
	case OPTEE_SMC_DISABLE_SHM_CACHE:
	case OPTEE_SMC_ENABLE_SHM_CACHE:
		return true;
	default:
		return !RM_DEFENDS(fast_calls);
	}
}

void tee_entry_fast(struct thread_smc_args *args)
{
	if (IS_ENABLED(CFG_RM_PROBE) && hal_soc_probe(args->a0, &args->a1))
		args->a0 = OPTEE_SMC_RETURN_OK;
	else if (is_offered(args->a0))
		__tee_entry_fast(args);
	else
		args->a0 = OPTEE_SMC_RETURN_UNKNOWN_FUNCTION;
}
