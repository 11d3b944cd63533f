PROGRAMS += display-neon-check
display-neon-check.sources := rushmore-core/tests/guest/neon_check.c rushmore-core/tests/guest/neon_ioctl.S
display-neon-check.ldflags := -Wl,--wrap=ioctl
display-neon-check.library := yes
display-neon-check.signed := yes

PROGRAMS += drm-planes
drm-planes.sources := tests/drm/planes.c
drm-planes.cflags := -D_FILE_OFFSET_BITS=64
