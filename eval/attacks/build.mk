PROGRAMS += attacks
attacks.sources := eval/attacks/suite/*.c eval/attacks/suite/*.S crypto-reg-only/siphash_host.c
# ARM code, so that a function's address is where the kernel can send a thread.
attacks.cflags := -D_GNU_SOURCE -marm -Wno-missing-field-initializers -Wno-clobbered \
	-isystem $(KSELFTEST)
attacks.library := yes
attacks.signed := yes
