PROGRAMS += channel-probe
channel-probe.sources := tests/guest/channel_probe.c
channel-probe.library := yes
channel-probe.signed := yes
channel-probe.twin := yes
# Under the viewer's name, so that it can use the viewer's grants.
channel-probe.sign-flags := --name rushmore-show
channel-probe.install := dev

PROGRAMS += attested-app
attested-app.sources := tests/guest/attested_app.c
attested-app.cflags := -D_GNU_SOURCE
attested-app.library := yes
attested-app.signed := yes
attested-app.twin := yes

# Debian's armhf libc cannot start a static PIE, so this one does without it.
PROGRAMS += attested-pie
attested-pie.sources := tests/guest/attested_pie.S
attested-pie.ldflags := -nostdlib -Wl,-pie,--no-dynamic-linker,-z,text
attested-pie.library := yes
attested-pie.signed := yes
attested-pie.twin := yes

PROGRAMS += ordinary-app
ordinary-app.sources := tests/guest/ordinary_app.c
ordinary-app.cflags := -D_GNU_SOURCE

PROGRAMS += fetch-check
fetch-check.sources := tests/guest/fetch_check.c
fetch-check.library := yes
fetch-check.signed := yes

PROGRAMS += look-alike-app
look-alike-app.sources := tests/guest/look_alike_app.c
look-alike-app.cflags := -D_GNU_SOURCE

PROGRAMS += fetch-pages
fetch-pages.sources := tests/guest/fetch_pages.c
fetch-pages.cflags := -D_GNU_SOURCE

PROGRAMS += every-call
every-call.sources := tests/guest/every_call.c eval/bench/guest/measure.c
every-call.library := yes
every-call.signed := yes
every-call.sign-flags := --name rushmore-show --surfaces 32 --service default \
	--service c3f0a7d4-1e62-4b59-b8a1-7d0e94c5362f

PROGRAMS += display-neon-check
display-neon-check.sources := tests/guest/neon_check.c tests/guest/neon_ioctl.S
display-neon-check.ldflags := -Wl,--wrap=ioctl
display-neon-check.library := yes
display-neon-check.signed := yes
display-neon-check.sign-flags := --unshielded

PROGRAMS += drm-planes
drm-planes.sources := tests/drm/planes.c
drm-planes.cflags := -D_FILE_OFFSET_BITS=64

PROGRAMS += gate-requests
gate-requests.sources := tests/guest/gate_requests.c
gate-requests.library := yes
gate-requests.signed := yes
gate-requests.twin := yes

PROGRAMS += same-call
same-call.sources := tests/guest/same_call.S
same-call.ldflags := -Wl,--undefined=rushmore_gate
same-call.library := yes
same-call.signed := yes
same-call.sign-flags := --unshielded

PROGRAMS += like-silicon
like-silicon.sources := tests/guest/like_silicon.c
like-silicon.cflags := -D_GNU_SOURCE
like-silicon.library := yes
like-silicon.signed := yes
like-silicon.sign-flags := --unshielded

PROGRAMS += posix-app
posix-app.sources := tests/guest/posix_app.c
posix-app.cflags := -D_GNU_SOURCE
posix-app.ldflags := -Wl,--undefined=rushmore_gate
posix-app.library := yes
posix-app.signed := yes

PROGRAMS += shielded-app
shielded-app.sources := tests/guest/shielded_app.c
shielded-app.cflags := -D_GNU_SOURCE
shielded-app.ldflags := -Wl,--undefined=rushmore_gate
shielded-app.library := yes
shielded-app.signed := yes
shielded-app.sign-flags := --env WARD=7 --env BED

PROGRAMS += drawing-app
drawing-app.sources := tests/guest/drawing_app.c
drawing-app.ldflags := -lm
drawing-app.library := yes
drawing-app.signed := yes
drawing-app.sign-flags := --draw

PROGRAMS += files-app
files-app.sources := tests/guest/files/*.c
files-app.cflags := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -fPIE
files-app.linking := dynamic
files-app.library := yes

PROGRAMS += subject-module
subject-module.sources := tests/guest/subject_module.c
subject-module.linking := module
