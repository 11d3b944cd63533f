PROGRAMS += rushmore-confirm
rushmore-confirm.sources = apps/system/rushmore-confirm/*.c $(UI)
rushmore-confirm.cflags = -isystem $(SODIUM)/include
rushmore-confirm.ldflags = $(SODIUM)/lib/arm-linux-gnueabihf/libsodium.a $(UI_LDFLAGS)
rushmore-confirm.library := yes
rushmore-confirm.signed := yes
rushmore-confirm.sign-flags := --draw --read --in-front --surfaces 1 --write stdout --write stderr --write exec
rushmore-confirm.install := always
