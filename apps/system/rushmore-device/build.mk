PROGRAMS += rushmore-device
rushmore-device.sources := apps/rushmore-device/*.c
rushmore-device.cflags := -Iclient-lib/src -Iboard/boot
rushmore-device.library := yes
rushmore-device.install := always
