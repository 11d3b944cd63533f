PROGRAMS += rushmore-selftest
# It runs some of the attacks, and borrows their means.
rushmore-selftest.sources = eval/selftest/*.c \
	$(filter-out %/main.c,$(sort $(wildcard $(attacks.sources))))
rushmore-selftest.cflags = $(attacks.cflags)
rushmore-selftest.library := yes
rushmore-selftest.signed := yes
rushmore-selftest.sign-flags := --unshielded
rushmore-selftest.install := dev
