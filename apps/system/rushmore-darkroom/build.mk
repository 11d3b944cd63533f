PROGRAMS += rushmore-darkroom
rushmore-darkroom.sources := apps/system/rushmore-darkroom/*.c
rushmore-darkroom.cflags := -D_GNU_SOURCE -isystem $(LIBEVENT)/include -isystem $(LIBEVENT)/include/arm-linux-gnueabihf
rushmore-darkroom.ldflags := $(addprefix $(LIBEVENT)/lib/arm-linux-gnueabihf/libevent_,extra.a core.a)
rushmore-darkroom.library := yes
rushmore-darkroom.signed := yes
rushmore-darkroom.sign-flags := --surfaces 1 --module darkroom
rushmore-darkroom.install := always
