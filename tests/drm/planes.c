// SPDX-License-Identifier: BSD-2-Clause
/*
 * Shows files through Linux's DRM interface: `background`, in XRGB8888, on the
 * primary plane, and then `overlay0` and `overlay1`, in ARGB8888, on the overlay
 * plane. It prints "lit" for each, and waits for SIGUSR1.
 */
#include <drm/drm.h>
#include <drm/drm_fourcc.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define OVERLAY_WIDTH 320
#define OVERLAY_HEIGHT 200
#define OVERLAY_X 123
#define OVERLAY_Y 77

#define CALL(request, argument)                                 \
	do {                                                    \
		if (ioctl(card, DRM_IOCTL_##request, argument)) \
			err(1, #request);                       \
	} while (0)

static int card;

static uint32_t framebuffer(const char *path, uint32_t width, uint32_t height,
			    uint32_t format)
{
	struct drm_mode_create_dumb dumb = { .width = width,
					     .height = height,
					     .bpp = 32 };
	struct drm_mode_fb_cmd2 fb = { .width = width,
				       .height = height,
				       .pixel_format = format };
	struct drm_mode_map_dumb map = { 0 };
	ssize_t size = width * height * 4;
	void *pixels;

	CALL(MODE_CREATE_DUMB, &dumb);
	map.handle = fb.handles[0] = dumb.handle;
	fb.pitches[0] = dumb.pitch;
	CALL(MODE_MAP_DUMB, &map);
	pixels = mmap(NULL, dumb.size, PROT_WRITE, MAP_SHARED, card,
		      (off_t)map.offset);
	if (pixels == MAP_FAILED ||
	    read(open(path, O_RDONLY), pixels, size) != size)
		err(1, "%s", path);
	CALL(MODE_ADDFB2, &fb);
	return fb.fb_id;
}

/* Returns the first CRTC, which is IPU1's DI0. */
static uint32_t light_background(void)
{
	uint32_t connector_id;
	struct drm_mode_crtc crtc = { .mode_valid = 1,
				      .count_connectors = 1,
				      .set_connectors_ptr =
					      (uintptr_t)&connector_id };
	struct drm_mode_card_res found = { .count_crtcs = 1,
					   .crtc_id_ptr =
						   (uintptr_t)&crtc.crtc_id,
					   .count_connectors = 1,
					   .connector_id_ptr =
						   (uintptr_t)&connector_id };
	struct drm_mode_get_connector connector;

	CALL(MODE_GETRESOURCES, &found);
	/* Asking for no modes makes the driver probe for them. */
	for (uint32_t count = 0; count < 2; count++) {
		connector = (struct drm_mode_get_connector){
			.connector_id = connector_id,
			.count_modes = count,
			.modes_ptr = (uintptr_t)&crtc.mode
		};
		CALL(MODE_GETCONNECTOR, &connector);
	}
	crtc.fb_id = framebuffer("background", crtc.mode.hdisplay,
				 crtc.mode.vdisplay, DRM_FORMAT_XRGB8888);
	CALL(MODE_SETCRTC, &crtc);
	return crtc.crtc_id;
}

static void light_overlay(uint32_t crtc, const char *path)
{
	struct drm_mode_set_plane plane = {
		.crtc_id = crtc,
		.fb_id = framebuffer(path, OVERLAY_WIDTH, OVERLAY_HEIGHT,
				     DRM_FORMAT_ARGB8888),
		.crtc_x = OVERLAY_X,
		.crtc_y = OVERLAY_Y,
		.crtc_w = OVERLAY_WIDTH,
		.crtc_h = OVERLAY_HEIGHT,
		.src_w = OVERLAY_WIDTH << 16,
		.src_h = OVERLAY_HEIGHT << 16,
	};
	struct drm_mode_get_plane_res overlays = {
		.count_planes = 1, .plane_id_ptr = (uintptr_t)&plane.plane_id
	};

	CALL(MODE_GETPLANERESOURCES, &overlays);
	CALL(MODE_SETPLANE, &plane);
}

int main(void)
{
	static const char *const files[] = { "overlay0", "overlay1" };
	sigset_t next;
	uint32_t crtc;

	sigemptyset(&next);
	sigaddset(&next, SIGUSR1);
	sigprocmask(SIG_BLOCK, &next, NULL);
	card = open("/dev/dri/card0", O_RDWR);
	if (card < 0)
		err(1, "/dev/dri/card0");
	crtc = light_background();
	for (size_t i = 0; i < 2; i++) {
		light_overlay(crtc, files[i]);
		puts("lit");
		fflush(stdout);
		sigwaitinfo(&next, NULL);
	}
	return 0;
}
