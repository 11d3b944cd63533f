PROGRAMS += rushmore-show
rushmore-show.sources := apps/system/rushmore-show/*.c
rushmore-show.ldflags := -lm
rushmore-show.library := yes
rushmore-show.signed := yes
rushmore-show.sign-flags := --surfaces 32 --draw --read \
	--write stdout --write stderr --write /tmp --write /dev/fb0
rushmore-show.install := always
