SYSTEM_CALLS := out/generated/system_calls.h

PROGRAMS += rushmore-status
rushmore-status.sources := apps/system/rushmore-status/*.c
rushmore-status.cflags := -iquote $(dir $(SYSTEM_CALLS))
rushmore-status.library := yes
rushmore-status.install := always

# The linter reads the sources before anything is built.
list-sources $(OBJECTS)/rushmore-status/apps/system/rushmore-status/status.c.o: $(SYSTEM_CALLS)
$(SYSTEM_CALLS):
	@mkdir -p $(@D)
	@$(CC) -dM -E -include asm/unistd.h -x c /dev/null | \
		sed -n 's/^#define __NR_\([a-z_][a-z0-9_]*\) .*/CALL(\1)/p' | sort > $@
