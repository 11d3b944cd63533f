// SPDX-License-Identifier: BSD-2-Clause
/*
 * /dev/fb0, for an app that may draw: a surface that fills its manifest's area.
 * Such a program never says that it has drawn, so its pixels are read-only after
 * each flip, and the first write marks them for the next. Each flip is of the
 * whole surface, so that Linux cannot tell where it has changed.
 */
#include <asm-generic/ioctl.h>
#include <linux/fb.h>

#include "../clock.h"
#include "parts.h"

#define PIXEL_SIZE 4U
#define FB_DEVICE 0x1d00
/* An app that is busy and never waits is still shown this often. */
#define LONGEST_UNSHOWN_NS 100000000

static uint32_t pixels, size;
static bool has_changed;
static int64_t changed_at;

static void allow_writes(void)
{
	if (has_changed)
		return;
	changed_at = rt_now();
	rt_protect(pixels, pixels + RT_PAGE_UP(size), PROT_READ | PROT_WRITE);
	__atomic_store_n(&has_changed, true, __ATOMIC_RELAXED);
}

/* It has the manifest's last surface, since the library takes them from the first. */
static int32_t flip(struct rt_thread *thread)
{
	const struct rm_draw_args args = {
		rt_manifest->max_surfaces - 1U,
		pixels,
		rt_manifest->area_width,
		rt_manifest->area_height,
		.view = { rt_manifest->area_x, rt_manifest->area_y, .zoom = 1 },
	};
	enum rushmore_status status;

	if (!has_changed)
		return 0;
	__atomic_store_n(&has_changed, false, __ATOMIC_RELAXED);
	rt_protect(pixels, pixels + RT_PAGE_UP(size), PROT_READ);
	status = rt_request(thread,
			    &(struct rt_request){ RM_DRAW, &args,
						  .args_size = sizeof(args) });
	if (status)
		rt_note_locked(thread, "cannot show /dev/fb0: ",
			       rt_status_text(status));
	return status ? -EIO : 0;
}

static bool is_pixel(uint32_t address)
{
	return address - __atomic_load_n(&pixels, __ATOMIC_ACQUIRE) <
	       RT_PAGE_UP(__atomic_load_n(&size, __ATOMIC_ACQUIRE));
}

bool rt_screen_takes_fault(const struct rm_shield_fault *fault)
{
	const uint32_t kind = 0xc0dU, denied_write = 0x80dU, absent = 0x805U;

	if (fault->exception != RM_EXCEPTION_DATA ||
	    !is_pixel(fault->address) ||
	    ((fault->status & kind) != denied_write &&
	     (fault->status & kind) != absent))
		return false;
	rt_lock();
	allow_writes();
	rt_unlock();
	return true;
}

static bool may_wait(uint32_t number)
{
	switch (number) {
	case __NR_poll:
	case __NR_ppoll:
	case __NR_ppoll_time64:
	case __NR__newselect:
	case __NR_pselect6:
	case __NR_pselect6_time64:
	case __NR_epoll_wait:
	case __NR_epoll_pwait:
	case __NR_epoll_pwait2:
	case __NR_nanosleep:
	case __NR_clock_nanosleep:
	case __NR_clock_nanosleep_time64:
	case __NR_futex:
	case __NR_futex_time64:
	case __NR_pause:
	case __NR_rt_sigsuspend:
	case __NR_rt_sigtimedwait:
	case __NR_rt_sigtimedwait_time64:
	case __NR_wait4:
	case __NR_waitid:
	case __NR_read:
	case __NR_readv:
	case __NR_recv:
	case __NR_recvfrom:
	case __NR_recvmsg:
	case __NR_accept:
	case __NR_accept4:
	case __NR_msync:
	case __NR_fsync:
		return true;
	default:
		return false;
	}
}

static bool is_read(uint32_t number)
{
	return number == __NR_read || number == __NR_pread64 ||
	       number == __NR_recv || number == __NR_recvfrom;
}

/* A vforked child has no session, so its flip would lose the picture. */
void rt_screen_before_call(struct rt_thread *thread, const uint32_t *args)
{
	/* A fault in the runtime would fail a read() straight into the pixels. */
	const bool fills_it =
		is_pixel(args[1]) && is_read(rt_call_number(thread));

	if (thread->is_vforked ||
	    (!fills_it && !__atomic_load_n(&has_changed, __ATOMIC_RELAXED)))
		return;
	rt_lock();
	if (fills_it)
		allow_writes();
	else if (may_wait(rt_call_number(thread)) ||
		 rt_now() - changed_at > LONGEST_UNSHOWN_NS)
		flip(thread);
	rt_unlock();
}

static struct rt_facts describe(const struct rt_file *file)
{
	(void)file;
	return (struct rt_facts){ S_IFCHR | 0660, size, .device = FB_DEVICE };
}

static int32_t read(struct rt_use *use, uint32_t to, uint32_t count,
		    uint32_t offset)
{
	(void)use;
	return rt_move(to, pixels + offset, count) ? (int32_t)count : -EFAULT;
}

static int32_t write(struct rt_use *use, uint32_t from, uint32_t count,
		     uint32_t offset)
{
	(void)use;
	if (offset >= size)
		return -ENOSPC;
	count = HAL_MIN(count, size - offset);
	allow_writes();
	return rt_move(pixels + offset, from, count) ? (int32_t)count : -EFAULT;
}

static int32_t map(struct rt_use *use, const uint32_t *args)
{
	(void)use;
	if (args[2] & PROT_EXEC)
		return -EACCES;
	if (args[3] & (MAP_FIXED | MAP_FIXED_NOREPLACE) ||
	    (uint64_t)args[5] * RT_PAGE + args[1] > RT_PAGE_UP(size))
		return -EINVAL;
	return (int32_t)(pixels + args[5] * RT_PAGE);
}

static int32_t give_mode(uint32_t to)
{
	const uint32_t width = rt_manifest->area_width;
	const uint32_t height = rt_manifest->area_height;
	const struct fb_var_screeninfo mode = {
		width,
		height,
		width,
		height,
		.bits_per_pixel = 8 * PIXEL_SIZE,
		.red = { 16, 8, 0 },
		.green = { 8, 8, 0 },
		.blue = { 0, 8, 0 },
		/* In millimetres: unknown, as with Linux's own. */
		.width = UINT32_MAX,
		.height = UINT32_MAX,
	};

	return rt_put(to, mode) ? 0 : -EFAULT;
}

static int32_t give_layout(uint32_t to)
{
	/* As struct fb_fix_screeninfo is on ARM. */
	const struct {
		char name[16];
		uint32_t start, size, type, type_aux, visual, steps[2];
		uint32_t row_size, rest[5];
	} layout = { "rushmore", .size = size, .visual = FB_VISUAL_TRUECOLOR,
		     .row_size = rt_manifest->area_width * PIXEL_SIZE };

	return rt_put(to, layout) ? 0 : -EFAULT;
}

static int32_t control(struct rt_use *use, const uint32_t *args)
{
	struct rt_thread *thread = use->source.thread;

	switch (args[1]) {
	case FBIOGET_VSCREENINFO:
	case FBIOPUT_VSCREENINFO: /* There is one mode, and it is told so. */
		return give_mode(args[2]);
	case FBIOGET_FSCREENINFO:
		return give_layout(args[2]);
	case FBIOPAN_DISPLAY:
		return flip(thread);
	case FBIO_WAITFORVSYNC:
		return flip(thread) ?:
			       rt_request(thread,
					  &(struct rt_request){
						  .command = RM_SYNC }) ?
			       -EIO :
			       0;
	case FBIOBLANK:
		return 0;
	default:
		return -ENOTTY;
	}
}

static const struct rt_file_kind screen = { describe, read, write, .map = map,
					    .control = control };

int32_t rt_open_screen(struct rt_thread *thread, uint32_t flags)
{
	const uint32_t wanted =
		rt_manifest->area_width * rt_manifest->area_height * PIXEL_SIZE;

	if (!pixels) {
		const uint32_t address = rt_take_memory(RT_PAGE_UP(wanted));

		if (!address)
			return -ENOMEM;
		rt_protect(address, address + RT_PAGE_UP(wanted), PROT_READ);
		__atomic_store_n(&pixels, address, __ATOMIC_RELEASE);
		__atomic_store_n(&size, wanted, __ATOMIC_RELEASE);
	}
	return rt_present(thread, rt_stand_in(thread, flags),
			  (struct rt_file){ &screen, .flags = flags },
			  "/dev/fb0");
}
