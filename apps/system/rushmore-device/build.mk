PROGRAMS += rushmore-device
rushmore-device.sources := apps/system/rushmore-device/*.c
rushmore-device.library := yes
rushmore-device.install := always
rushmore-device.cflags = -isystem $(SODIUM)/include
rushmore-device.ldflags = $(SODIUM)/lib/arm-linux-gnueabihf/libsodium.a
