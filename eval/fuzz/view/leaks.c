// SPDX-License-Identifier: BSD-2-Clause
/* The ways to hand Linux a secret, other than to write it. access.c is the judge. */
#include <linux/prctl.h>

#include "model.h"

#define SIZE 64

static void try_on(uint32_t descriptor, uint32_t secret)
{
	const struct opened *opened = opened_at(descriptor);
	const uint32_t vector = SMALL, message = SMALL + 8;

	leave.to_send_secrets |= opened && opened->is_outlet;
	PUT(vector, secret, SIZE);
	PUT(message, 0, 0, vector, 1, 0, 0, 0, 0);
	switch (fuzz_byte(step) % 10) {
	case 0:
		CALL(sendto, descriptor, secret, SIZE, 0, 0, 0);
		break;
	case 1:
		CALL(sendmsg, descriptor, message, 0);
		break;
	case 2:
		CALL(sendmmsg, descriptor, output(message, 32), 1, 0);
		break;
	case 3:
		CALL(vmsplice, descriptor, vector, 1, 0);
		break;
	case 4:
		CALL(fsetxattr, descriptor, secret, secret, SIZE, 0);
		break;
	case 5:
		CALL(fremovexattr, descriptor, secret);
		break;
	case 6:
		CALL(setsockopt, descriptor, 1, 1, secret, SIZE);
		break;
	case 7:
		if (opened && opened->kind == WAKER)
			CALL(write, descriptor, secret, 8);
		break;
	case 8:
		RULE(CALL(sendfile, 1, descriptor, 0, SIZE) < 0 || !opened ||
		     !opened->content || self->is_vforked);
		break;
	default:
		RULE(CALL(splice, descriptor, 0, 1, 0, SIZE, 0) < 0 ||
		     !opened || !opened->content || self->is_vforked);
	}
}

static void try_in_the_system(uint32_t secret)
{
	const uint32_t path = PATH(0);

	memory_put(path, "/home/plain", sizeof("/home/plain"));
	switch (fuzz_byte(step) % 10) {
	case 0:
		leave.to_send_secrets |= streams & RM_STREAM_NETWORK;
		ASK(ANY_OF(__NR_bind, __NR_connect), any_descriptor(), secret,
		    SIZE);
		break;
	case 1:
		leave.to_send_secrets |= streams & RM_STREAM_EXEC;
		PUT(SMALL, secret, 0);
		CALL(execve, path, SMALL, 0);
		break;
	case 2:
		CALL(symlink, secret, path);
		break;
	case 3:
		CALL(setxattr, path, secret, secret, SIZE, 0);
		break;
	case 4:
		CALL(prctl, PR_SET_NAME, secret);
		break;
	case 5:
		CALL(sethostname, secret, SIZE);
		break;
	case 6:
		CALL(mount, path, path, path, 0, secret);
		break;
	case 7:
		ASK(ANY_OF(__NR_chroot, __NR_umount2), secret, 0);
		break;
	case 8:
		CALL(rt_sigqueueinfo, 1, 10, secret);
		break;
	default:
		CALL(pidfd_send_signal, 3, 10, secret, 0);
	}
}

void act_leak(void)
{
	uint8_t secret[2 * SIZE] = { 0 };

	memset(secret, MARKER, SIZE);
	memory_put(DATA, secret, sizeof(secret));
	leave.to_send_secrets = !may_read;
	if (ONE_IN(2))
		try_on(any_descriptor(), DATA);
	else
		try_in_the_system(DATA);
}
