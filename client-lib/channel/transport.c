// SPDX-License-Identifier: BSD-2-Clause
#include "transport.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/tee.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define TEE_DEVICE "/dev/tee0"
#define TEE_ERROR_OUT_OF_MEMORY 0xffff000c
#define TEE_ERROR_BUSY 0xffff000d
#define PARAM_COUNT (1 + RUSHMORE__INVOKE_MEMREFS)

#define BIG_ENDIAN_16(x) (((x) >> 8) & 0xff), ((x)&0xff)
#define UUID_BYTES(low, middle, high, ...)                                     \
	BIG_ENDIAN_16((low) >> 16), BIG_ENDIAN_16(low), BIG_ENDIAN_16(middle), \
		BIG_ENDIAN_16(high), __VA_ARGS__

static enum rushmore_status submit(int device, unsigned long request, void *arg,
				   size_t size)
{
	struct tee_ioctl_buf_data data = {
		.buf_ptr = (uintptr_t)arg,
		.buf_len = size,
	};

	if (!ioctl(device, request, &data))
		return RUSHMORE_OK;
	return errno == ENOMEM ? RUSHMORE_E_NO_SHARED_MEMORY :
				 RUSHMORE_E_NO_DEVICE;
}

enum rushmore_status rushmore__transport_open(int *device)
{
	*device = open(TEE_DEVICE, O_RDWR | O_CLOEXEC);
	return *device < 0 ? RUSHMORE_E_NO_DEVICE : RUSHMORE_OK;
}

void rushmore__transport_close(int device)
{
	close(device);
}

enum rushmore_status rushmore__transport_open_session(int device,
						      uint32_t *session)
{
	struct tee_ioctl_open_session_arg arg = {
		.uuid = { RM_PTA_UUID_FIELDS(UUID_BYTES) },
		.clnt_login = TEE_IOCTL_LOGIN_PUBLIC,
	};
	enum rushmore_status status =
		submit(device, TEE_IOC_OPEN_SESSION, &arg, sizeof(arg));

	if (status)
		return status;
	if (arg.ret == TEE_ERROR_OUT_OF_MEMORY || arg.ret == TEE_ERROR_BUSY)
		return RUSHMORE_E_TOO_MANY_APPS;
	if (arg.ret)
		return RUSHMORE_E_NO_DEVICE;
	*session = arg.session;
	return RUSHMORE_OK;
}

static struct tee_ioctl_param to_param(const struct rushmore__memref *memref)
{
	static const uint8_t types[] = {
		[RUSHMORE__IN] = TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INPUT,
		[RUSHMORE__OUT] = TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_OUTPUT,
		[RUSHMORE__IN_OUT] = TEE_IOCTL_PARAM_ATTR_TYPE_MEMREF_INOUT,
	};

	if (!memref->buffer)
		return (struct tee_ioctl_param){ 0 };
	return (struct tee_ioctl_param){
		.attr = types[memref->direction],
		.a = memref->offset,
		.b = memref->size,
		.c = (uint64_t)memref->buffer->id,
	};
}

enum rushmore_status rushmore__transport_invoke(int device, uint32_t session,
						struct rushmore__invoke *invoke)
{
	union {
		uint8_t room[sizeof(struct tee_ioctl_invoke_arg) +
			     PARAM_COUNT * sizeof(struct tee_ioctl_param)];
		struct tee_ioctl_invoke_arg arg;
	} call = { 0 };
	struct tee_ioctl_param *params = call.arg.params;
	enum rushmore_status status;

	call.arg.func = invoke->command;
	call.arg.session = session;
	call.arg.num_params = PARAM_COUNT;
	params[0].attr = TEE_IOCTL_PARAM_ATTR_TYPE_VALUE_INOUT;
	for (size_t i = 0; i < RUSHMORE__INVOKE_MEMREFS; i++)
		params[1 + i] = to_param(&invoke->memrefs[i]);

	status = submit(device, TEE_IOC_INVOKE, &call, sizeof(call));
	if (status)
		return status;
	if (call.arg.ret)
		return call.arg.ret == TEE_ERROR_OUT_OF_MEMORY ?
			       RUSHMORE_E_INTERNAL :
			       RUSHMORE_E_NO_DEVICE;

	invoke->status = (uint32_t)params[0].a;
	invoke->value = (uint32_t)params[0].b;
	for (size_t i = 0; i < RUSHMORE__INVOKE_MEMREFS; i++)
		invoke->memrefs[i].size = (size_t)params[1 + i].b;
	return RUSHMORE_OK;
}

enum rushmore_status rushmore__transport_alloc(int device, size_t size,
					       struct rushmore__buffer *buffer)
{
	struct tee_ioctl_shm_alloc_data request = { .size = size };
	int fd = ioctl(device, TEE_IOC_SHM_ALLOC, &request);
	void *data;

	if (fd < 0)
		return RUSHMORE_E_NO_SHARED_MEMORY;
	data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	/* The mapping keeps the buffer, and its id, alive. */
	close(fd);
	if (data == MAP_FAILED)
		return RUSHMORE_E_NO_SHARED_MEMORY;
	*buffer = (struct rushmore__buffer){ data, size, request.id };
	return RUSHMORE_OK;
}

void rushmore__transport_free(struct rushmore__buffer *buffer)
{
	if (buffer->data)
		munmap(buffer->data, buffer->size);
	*buffer = (struct rushmore__buffer){ 0 };
}

uint32_t rushmore__transport_attestation(void)
{
	char text[32] = { 0 };
	int fd = open(RM_PROC_ATTESTATION, O_RDONLY | O_CLOEXEC);
	ssize_t size;

	if (fd < 0)
		return 0;
	size = read(fd, text, sizeof(text) - 1);
	close(fd);
	return size > 0 ? (uint32_t)strtoul(text, NULL, 10) : 0;
}
