# What the apps share. A program adds these to its own settings.
FONTS := out/generated/fonts.S
DRAWING := apps/ui/canvas.c apps/ui/text.c $(FONTS)
UI := $(DRAWING) apps/ui/controls.c apps/ui/icons.c apps/ui/usage.c apps/ui/window.c
# A glyph can look like a forbidden instruction, so the fonts stay out of executable pages.
UI_LDFLAGS := -Wl,-z,separate-code -lm

$(FONTS): tools/rushmore_board/builder/fonts.py board/requirements.txt
	board/python -m rushmore_board.builder.fonts $@

JSON_CFLAGS := -I$(JANSSON)/include
JSON_LDFLAGS := $(JANSSON)/lib/arm-linux-gnueabihf/libjansson.a
