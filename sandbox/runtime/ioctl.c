// SPDX-License-Identifier: BSD-2-Clause
/* The requests whose argument we know. Others may hold pointers, so are refused. */
#include <asm-generic/ioctls.h>
#include <linux/fb.h>
#include <linux/sockios.h>
#include <linux/tee.h>

#include "access.h"
#include "calls.h"

#define TERMIOS_SIZE 36
#define FB_FIXED_SIZE 68
#define IFREQ_SIZE 32
#define IFNAME_SIZE 16
#define BLKFLSBUF _IO(0x12, 97)
#define BLKSSZGET _IO(0x12, 104)
#define BLKGETSIZE64 _IOR(0x12, 114, uint32_t)
#define EVDEV 'E'
#define EVIOCGRAB _IOW(EVDEV, 0x90, int)
#define EVIOCSCLOCKID _IOW(EVDEV, 0xa0, int)

static const struct request {
	uint32_t number;
	struct rt_argument argument;
} requests[] = {
	{ TEE_IOC_VERSION, OUT(sizeof(struct tee_ioctl_version_data)) },
	{ TEE_IOC_SHM_ALLOC, IN_OUT(sizeof(struct tee_ioctl_shm_alloc_data)) },
	{ TEE_IOC_CANCEL, IN(sizeof(struct tee_ioctl_cancel_arg)) },
	{ TEE_IOC_CLOSE_SESSION, IN(4) },

	{ FBIOGET_VSCREENINFO, OUT(sizeof(struct fb_var_screeninfo)) },
	{ FBIOPUT_VSCREENINFO, IN_OUT(sizeof(struct fb_var_screeninfo)) },
	{ FBIOPAN_DISPLAY, IN_OUT(sizeof(struct fb_var_screeninfo)) },
	{ FBIOGET_FSCREENINFO, OUT(FB_FIXED_SIZE) },
	{ FBIOBLANK, VALUE },
	{ FBIO_WAITFORVSYNC, IN(4) },
	{ EVIOCGRAB, VALUE },
	{ EVIOCSCLOCKID, IN(4) },

	{ FIONREAD, OUT(4) },
	{ FIONBIO, IN(4) },
	{ FIOASYNC, IN(4) },
	{ FIOCLEX, GAP },
	{ FIONCLEX, GAP },

	{ TCGETS, OUT(TERMIOS_SIZE) },
	{ TCSETS, IN(TERMIOS_SIZE) },
	{ TCSETSW, IN(TERMIOS_SIZE) },
	{ TCSETSF, IN(TERMIOS_SIZE) },
	{ TCSBRK, VALUE },
	{ TCXONC, VALUE },
	{ TCFLSH, VALUE },
	{ TIOCSCTTY, VALUE },
	{ TIOCNOTTY, GAP },
	{ TIOCGPGRP, OUT(4) },
	{ TIOCSPGRP, IN(4) },
	{ TIOCGSID, OUT(4) },
	{ TIOCOUTQ, OUT(4) },
	{ TIOCGWINSZ, OUT(8) },
	{ TIOCSWINSZ, IN(8) },
	{ TIOCMGET, OUT(4) },
	{ TIOCMSET, IN(4) },
	{ TIOCGPTN, OUT(4) },
	{ TIOCSPTLCK, IN(4) },

	{ BLKFLSBUF, GAP },
	{ BLKSSZGET, OUT(4) },
	{ BLKGETSIZE64, OUT(8) },
};

/* The argument points to the call, whose buffers are shared memory already. */
static int32_t call_tee(struct rt_thread *thread, const uint32_t *args)
{
	struct tee_ioctl_buf_data ours, theirs;
	uint32_t size, call;
	int32_t result;

	if (!rt_get(ours, args[2]) || ours.buf_ptr > UINT32_MAX)
		return -EFAULT;
	if (ours.buf_len > TEE_MAX_ARG_SIZE)
		return -EINVAL;
	size = (uint32_t)ours.buf_len;
	call = rt_reserve(thread, size);
	theirs = (struct tee_ioctl_buf_data){ call, size };
	if (!rt_move(call, (uint32_t)ours.buf_ptr, size))
		return -EFAULT;
	result = rt_ask(__NR_ioctl,
			RT_ARGS(args[0], args[1],
				rt_send(thread, &theirs, sizeof(theirs))));
	if (rt_zero_or_error(__NR_ioctl, result))
		return result;
	return rt_move((uint32_t)ours.buf_ptr, call, size) ? 0 : -EFAULT;
}

/* Each of an input device's queries fills a buffer, and some say how much. */
static int32_t query_input(struct rt_thread *thread, const uint32_t *args)
{
	const uint16_t size = _IOC_SIZE(args[1]);
	int32_t result =
		rt_forward(thread, __NR_ioctl,
			   SHAPE(NUMBER, VALUE, VALUE, OUT(size)), args);

	if (result > size)
		rt_lied(__NR_ioctl);
	return result;
}

/* Only the interface's name goes out: programs leave the rest of an ifreq unset. */
static int32_t query_interface(struct rt_thread *thread, const uint32_t *args)
{
	const uint32_t theirs = rt_reserve(thread, IFREQ_SIZE);
	int32_t result;

	if (!rt_zero(theirs, IFREQ_SIZE) ||
	    rt_move_string(theirs, args[2], IFNAME_SIZE) == -EFAULT)
		return -EFAULT;
	result = rt_ask(__NR_ioctl, RT_ARGS(args[0], args[1], theirs));
	if (rt_zero_or_error(__NR_ioctl, result))
		return result;
	return rt_move(args[2], theirs, IFREQ_SIZE) ? 0 : -EFAULT;
}

static int32_t forward(struct rt_thread *thread, const struct request *request,
		       const uint32_t *args)
{
	const struct rt_shape shape = {
		request->number == TEE_IOC_SHM_ALLOC ? RT_DESCRIPTOR : RT_ZERO,
		{ VALUE, VALUE, request->argument },
	};

	return rt_forward(thread, __NR_ioctl, &shape, args);
}

int32_t rt_ioctl(struct rt_thread *thread, const uint32_t *args)
{
	if (args[1] == TEE_IOC_INVOKE || args[1] == TEE_IOC_OPEN_SESSION)
		return call_tee(thread, args);
	if (_IOC_TYPE(args[1]) == EVDEV && _IOC_DIR(args[1]) == _IOC_READ)
		return query_input(thread, args);
	if (args[1] == SIOCGIFINDEX || args[1] == SIOCGIFFLAGS ||
	    args[1] == SIOCGIFADDR || args[1] == SIOCGIFHWADDR ||
	    args[1] == SIOCGIFMTU)
		return query_interface(thread, args);
	for (size_t i = 0; i < HAL_COUNT(requests); i++)
		if (requests[i].number == args[1])
			return forward(thread, &requests[i], args);
	rt_unlisted(__NR_ioctl, args[1]);
	return -ENOTTY;
}
