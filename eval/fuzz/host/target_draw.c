// SPDX-License-Identifier: BSD-2-Clause
/* An app that draws while its pages come and go, and one that may not draw. */
#include "../../../platform/host/display.h"
#include "../../../rushmore-core/app.h"
#include "shield.h"
#include "viewer.h"

#define CANVAS 0x100000U
#define CANVAS_PAGES 8
#define OPAQUE 0xff000000U

static struct fuzz_manifest painter;
static FUZZ_RESET uint32_t shield;
/* What the app would read in each word of each page. */
static FUZZ_RESET uint32_t colours[CANVAS_PAGES];

static enum rushmore_status send(unsigned int app, uint32_t command,
				 const void *args, size_t size)
{
	return fuzz_send(&(struct fuzz_request){
		app, fuzz_default_service, command, args, .args_size = size });
}

static void restart_painter(void)
{
	if (shield)
		fuzz_end_shield(shield);
	fuzz_end_app(0);
	shield = 0;
	for (unsigned int n = 0; n < CANVAS_PAGES; n++)
		colours[n] = 0;
	fuzz_names.sessions[0] = fuzz_launch(&painter);
	if (SHIELD_SMC(RM_SMC_SHIELD_START, fuzz_names.sessions[0]) == RM_OK)
		shield = fuzz_core->regs.r[1] >> RM_SHIELD_NUMBER_BITS;
}

/* It paints a page, and may then take away its own right to read it. */
static void change_page(struct fuzz_step *step, struct mon_space *space)
{
	const unsigned int n = fuzz_byte(step) % CANVAS_PAGES;
	const uint32_t at = CANVAS + n * PAGE, colour = fuzz_word(step);
	uint32_t *words;

	host_in_monitor_mode = true;
	mon_change(space, RM_SHIELD_PROTECT, at, at + PAGE, RM_SHIELD_WRITE);
	RULE(mon_touch(space, at, true) == RM_OK);
	fuzz_check_shield(shield);
	words = fuzz_shield_ram(fuzz_translate(space->slot, at) & -PAGE);
	for (size_t i = 0; i < PAGE / sizeof(*words); i++)
		words[i] = colour;
	colours[n] = fuzz_one_in(step, 4) ? 0 : colour;
	if (!colours[n])
		mon_change(space,
			   colour % 2 ? RM_SHIELD_PROTECT : RM_SHIELD_UNMAP, at,
			   at + PAGE, 0);
	host_in_monitor_mode = false;
	fuzz_check_shield(shield);
}

static void check_pixel(struct fuzz_step *step, const struct rm_draw_args *args)
{
	const int32_t x = fuzz_byte(step) % args->width,
		      y = fuzz_byte(step) % args->height;
	const uint32_t page =
		(args->address + 4 * (y * args->width + x) - CANVAS) / PAGE;
	const uint32_t column = args->view.x + x, row = args->view.y + y;

	if (page >= CANVAS_PAGES || column >= RM_PANEL_WIDTH ||
	    row >= RM_PANEL_HEIGHT)
		return;
	host_display_refresh();
	RULE(host_display_overlay()[row * RM_PANEL_WIDTH + column] ==
	     (OPAQUE | colours[page]));
}

static void send_draw(struct fuzz_step *step, unsigned int app)
{
	static const uint32_t places[] = {
		CANVAS,
		CANVAS + 4,
		CANVAS + PAGE - 8,
		CANVAS + 7 * PAGE,
		FUZZ_APP,
		RM_SHIELD_PRIVATE_END - PAGE,
		RM_SHIELD_BOUNCE(0),
		RM_GATE_KEY_PAGE,
	};
	static FUZZ_RESET struct rm_draw_args args;

	/* Half of the time only the damage is new. */
	if (!args.width || fuzz_one_in(step, 2)) {
		args.surface = fuzz_one_in(step, 32) ? RM_MAX_SURFACES : 0;
		args.address = fuzz_mostly(step, FUZZ_PICK(step, places));
		args.width = fuzz_mostly(step, 1 + fuzz_byte(step));
		args.height = fuzz_mostly(step, 1 + fuzz_byte(step) % 32);
		args.view = fuzz_view(step);
	}
	args.damage_count = fuzz_mostly(step, fuzz_byte(step) % 3);
	for (size_t i = 0; i < 2; i++)
		args.damage[i] = (struct rm_damage){ fuzz_number(step),
						     fuzz_byte(step) % 40,
						     fuzz_number(step),
						     fuzz_byte(step) };
	if (send(app, RM_DRAW, &args, sizeof(args)))
		return;
	RULE(app == 0);
	RULE(args.address + 4ULL * args.width * args.height <=
	     RM_SHIELD_PRIVATE_END);
	if (!args.damage_count)
		check_pixel(step, &args);
}

static void step_draw(struct fuzz_step *step, uint8_t kind)
{
	if (!shield || kind >= 248)
		restart_painter();
	if (!shield)
		return;
	if (kind < 96)
		change_page(step, mon_find_space(shield));
	else if (kind < 216)
		send_draw(step, kind >= 208);
	else if (kind < 240)
		send(0, RM_ARRANGE,
		     &(struct rm_arrange_args){ 0, fuzz_view(step) },
		     sizeof(struct rm_arrange_args));
	else
		send(0, RM_REMOVE, &(uint32_t){ 0 }, sizeof(uint32_t));
}

static void prepare_draw(void)
{
	fuzz_prepare_apps();
	painter = fuzz_shielded_apps[0];
	painter.head.flags |= RM_MANIFEST_DRAW;
	fuzz_sign(&painter, fuzz_manifest_size(&painter));
	restart_painter();
	RULE(shield);
	fuzz_end_everything();
	shield = 0;
	/* The flag is no use to an app that is not shielded. */
	fuzz_apps[1].head.flags |= RM_MANIFEST_DRAW;
	fuzz_sign(&fuzz_apps[1], fuzz_manifest_size(&fuzz_apps[1]));
	fuzz_start_app(1);
	RULE(fuzz_names.sessions[1]);
	SMC(RM_SMC_SWITCH, 0);
}

FUZZ_TARGET(draw) = {
	"draw",
	"an app's own pixels, from any address and with any damage",
	prepare_draw,
	step_draw,
};
