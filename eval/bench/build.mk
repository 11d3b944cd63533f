PROGRAMS += bench-display
bench-display.sources := eval/bench/guest/display.c eval/bench/guest/measure.c
bench-display.library := yes
bench-display.signed := yes

PROGRAMS += bench-plain
bench-plain.sources := eval/bench/guest/plain.c eval/bench/guest/measure.c \
	$(OPENSSL)/chacha-armv4.S $(OPENSSL)/poly1305-armv4.S

PROGRAMS += bench-system
bench-system.sources := eval/bench/guest/system.c eval/bench/guest/measure.c
bench-system.library := yes
bench-system.signed := yes
