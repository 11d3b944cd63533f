PROGRAMS += attacks
attacks.sources := eval/attacks/suite/*.c eval/attacks/suite/*.S crypto-reg-only/siphash_host.c
# ARM code, so that a function's address is where the kernel can send a thread.
attacks.cflags := -D_GNU_SOURCE -marm -Wno-missing-field-initializers -Wno-clobbered \
	-isystem $(KSELFTEST)
attacks.library := yes
attacks.signed := yes
attacks.sign-flags := --unshielded

PROGRAMS += shield-victim
shield-victim.sources := eval/attacks/victim/*.c
shield-victim.cflags = $(attacks.cflags)
shield-victim.library := yes
shield-victim.signed := yes
shield-victim.twin := yes
# Under the suite's name, so that it can use the suite's grants.
shield-victim.sign-flags := --name attacks
