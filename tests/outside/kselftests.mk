# Builds kselftests of LINUX into root/, to be laid over the board's file system. LIBCAP is the
# unpacked package. Upstream's own makefiles write into the source tree, which the kernels share.

TESTS := $(LINUX)/tools/testing/selftests
CC := $(CROSS_COMPILE)gcc
CFLAGS := -O1 -w -pthread -D_GNU_SOURCE= -I. -I$(LINUX) -isystem uapi/usr/include \
	-isystem $(LINUX)/tools/include/uapi -I$(TESTS) -I$(TESTS)/futex/include \
	-isystem $(LIBCAP)/usr/include
ALIGNMENTS := 0x1000 0x200000 0x1000000

mm := cow madv_populate map_fixed_noreplace map_populate mdwe_test mkdirty \
	mlock-random-test mlock2-tests mrelease_test mremap_dontunmap mremap_test on-fault-limit
exec := execveat execveat.denatured non-regular null-argv recursion-depth \
	$(ALIGNMENTS:%=load_address.%)
sigaltstack := sas
futex/functional := $(basename $(notdir $(wildcard $(TESTS)/futex/functional/*.c)))
timers := adjtick freq-step inconsistency-check nanosleep nsleep-lat posix_timers \
	raw_skew set-tai set-timer-lat set-tz threadtest valid-adjtimex

signable = $(filter-out %.denatured load_address.%,$($1))
FOLDERS := mm exec sigaltstack futex/functional timers
all: $(foreach folder,$(FOLDERS),$($(folder):%=root/data/$(folder)/%)) root/data/exec/Makefile \
	$(foreach folder,$(FOLDERS),$(patsubst %,whole/$(folder)/%.o,$(call signable,$(folder))))

uapi/done:
	$(MAKE) -C $(LINUX) O=$(CURDIR)/uapi ARCH=arm headers
	touch $@

# Empty says that there is no liburing.
local_config.h:
	touch $@

.SECONDARY:
objects/%.o: $(TESTS)/%.c uapi/done local_config.h
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@

root/data/%: objects/%.o
	mkdir -p $(@D)
	$(CC) -pthread $^ -lm -o $@

# Each program again, but for its libc, to be linked as an app.
whole/%.o: objects/%.o
	mkdir -p $(@D)
	$(CC) -r $^ -o $@

$(mm:%=root/data/mm/%) $(mm:%=whole/mm/%.o): objects/mm/vm_util.o objects/mm/thp_settings.o
root/data/mm/mlock-random-test whole/mm/mlock-random-test.o: $(LIBCAP)/usr/lib/$(CROSS_COMPILE:-=)/libcap.a

root/data/exec/load_address.%: objects/exec/load_address.o
	mkdir -p $(@D)
	$(CC) -pie -Wl,-z,max-page-size=$* $< -o $@

# execveat wants two files that it may not execute.
root/data/exec/execveat.denatured root/data/exec/Makefile: root/data/exec/execveat
	install -m 644 $< $@
