PROGRAMS += rushmore-smc rushmore-raw smc-fuzzer

rushmore-smc.sources := eval/fuzz/guest/smc.c eval/fuzz/guest/kernel.c
rushmore-smc.cflags := -D_GNU_SOURCE
rushmore-smc.install := dev

rushmore-raw.sources := eval/fuzz/guest/raw.c
rushmore-raw.library := yes
rushmore-raw.signed := yes
# Under the viewer's name, so that it can use the viewer's grants.
rushmore-raw.sign-flags := --name rushmore-show
rushmore-raw.install := dev

smc-fuzzer.sources := eval/fuzz/guest/fuzzer.c eval/fuzz/guest/optee.c eval/fuzz/guest/kernel.c \
	eval/fuzz/calls.c eval/fuzz/input.c
smc-fuzzer.cflags := -D_GNU_SOURCE
