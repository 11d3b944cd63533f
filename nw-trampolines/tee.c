// SPDX-License-Identifier: GPL-2.0
/* The kernel's own yielding calls, through the stock TEE driver. */
#include <abi/pta.h>
#include <linux/init.h>
#include <linux/mutex.h>
#include <linux/tee_drv.h>
#include <linux/uuid.h>
#include <rushmore/status.h>

#include "guard.h"

static struct tee_context *context;
static u32 tee_session;

static int is_optee(struct tee_ioctl_version_data *version, const void *data)
{
	return version->impl_id == TEE_IMPL_ID_OPTEE;
}

static int __init connect(void)
{
	const uuid_t uuid = RM_PTA_UUID_FIELDS(UUID_INIT);
	struct tee_ioctl_open_session_arg open = {
		.clnt_login = TEE_IOCTL_LOGIN_REE_KERNEL,
	};
	struct tee_context *opened;

	opened = tee_client_open_context(NULL, is_optee, NULL, NULL);
	if (IS_ERR(opened))
		return PTR_ERR(opened);

	export_uuid(open.uuid, &uuid);
	if (tee_client_open_session(opened, &open, NULL) || open.ret) {
		pr_err("rushmore: the firmware has no secure display\n");
		tee_client_close_context(opened);
		return -ENODEV;
	}
	context = opened;
	tee_session = open.session;
	return 0;
}
late_initcall(connect);

static u32 invoke(u32 command, struct tee_param params[4])
{
	struct tee_ioctl_invoke_arg call = {
		.func = command,
		.session = tee_session,
		.num_params = 4,
	};

	params[0].attr = TEE_IOCTL_PARAM_ATTR_TYPE_VALUE_INOUT;
	if (!context || tee_client_invoke_func(context, &call, params) ||
	    call.ret)
		return RUSHMORE_E_NO_DEVICE;
	return params[0].u.value.a;
}

struct tee_shm *guard_tee_alloc(size_t size)
{
	return context ? tee_shm_alloc_kernel_buf(context, size) :
			 ERR_PTR(-ENODEV);
}

/* `shm` holds the manifest, and then the frames. */
u32 guard_tee_launch(struct tee_shm *shm, size_t manifest_size,
		     size_t frames_size, u32 load_bias, u32 *result)
{
	struct tee_param params[4] = {
		{ .u.value.a = load_bias },
		{ .attr = TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INPUT,
		  .u.memref = { 0, manifest_size, shm } },
		{ .attr = TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INPUT,
		  .u.memref = { manifest_size, frames_size, shm } },
	};
	u32 status = invoke(RM_PTA_LAUNCH, params);

	*result = params[0].u.value.b;
	return status;
}

void guard_tee_reap(void)
{
	struct tee_param params[4] = {};

	if (invoke(RM_PTA_REAP, params) != RUSHMORE_OK)
		pr_err_ratelimited("rushmore: cannot wipe an app's pixels\n");
}
