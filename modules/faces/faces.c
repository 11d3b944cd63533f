// SPDX-License-Identifier: BSD-2-Clause
/* Labels ids from a sealed table. Its only state is the caller's surfaces. */
#include <display/service.h>
#include <rushmore/faces.h>
#include <string.h>

#define TABLE_SURFACE (RM_MAX_SURFACES - 1)
#define ZOOM 2
#define LINE_HEIGHT (16 * ZOOM)
#define ROWS_AT_ONCE 64

struct match {
	struct faces_text text;
	uint8_t known; /* 0 or 0xff */
};

static uint32_t surface_of(uint32_t label, uint32_t line)
{
	return 1 + label * FACES_MAX_LINES + line;
}

_Static_assert((FACES_MAX_LABELS * FACES_MAX_LINES) < TABLE_SURFACE, "room");

static struct rm_view view_of(const struct faces_place *place, uint32_t line,
			      uint8_t zoom)
{
	/* Unsigned, so that a y that overflows is merely off the panel. */
	uint32_t y = (uint32_t)place->y + line * LINE_HEIGHT;

	return (struct rm_view){ place->x, (int32_t)y, (int32_t)place->label,
				 .zoom = zoom };
}

static enum rushmore_status read_table(const struct rm_caller *caller,
				       const uint8_t *table, size_t offset,
				       void *out, size_t size)
{
	struct rm_frame_id frame = { .number = 0 };

	memcpy(frame.content, table, RM_DIGEST_SIZE);
	return rm_read(caller, TABLE_SURFACE, &frame, offset, out, size);
}

static enum rushmore_status read_header(const struct rm_caller *caller,
					const uint8_t *table,
					struct faces_header *header)
{
	enum rushmore_status status =
		read_table(caller, table, 0, header, sizeof(*header));

	if (status)
		return status == RUSHMORE_E_BAD_ARGUMENT ?
			       RUSHMORE_E_WRONG_KIND :
			       status;
	if (header->magic != FACES_TABLE_MAGIC)
		return RUSHMORE_E_WRONG_KIND;
	if (header->version != FACES_TABLE_VERSION ||
	    header->line_count > FACES_MAX_LINES)
		return RUSHMORE_E_UNKNOWN_FORMAT;
	return RUSHMORE_OK;
}

static enum rushmore_status load(const struct rm_caller *caller,
				 struct rm_call *call,
				 struct faces_header *header)
{
	const size_t skipped = sizeof(struct rm_content_preamble);
	const struct faces_load_args *args = call->args;
	struct rm_decrypt_args all = {
		.surface = TABLE_SURFACE,
		.stripe_count = (args->size - 1) / RM_STRIPE_SIZE + 1,
	};
	struct faces_size *size = call->result;
	enum rushmore_status status;

	if (call->payload_size < skipped)
		return RUSHMORE_E_TRUNCATED;
	memcpy(all.frame.content, args->table, RM_DIGEST_SIZE);
	status = rm_decrypt(caller, &all,
			    (const uint8_t *)call->payload + skipped,
			    call->payload_size - skipped);
	if (!status)
		status = read_header(caller, args->table, header);
	if (status)
		return status;
	size->width = (6 * header->columns + 4) * ZOOM;
	size->height = header->line_count * LINE_HEIGHT;
	call->result_size = sizeof(*size);
	return RUSHMORE_OK;
}

/* Does the same work whether or not the row has the id. */
static void take_if_equal(struct match *match, const struct faces_row *row,
			  const char *id)
{
	const uint8_t *from = (const uint8_t *)&row->text;
	uint8_t *to = (uint8_t *)&match->text;
	uint8_t difference = 0;
	uint8_t mask;

	for (size_t i = 0; i < FACES_ID_SIZE; i++)
		difference |= row->id[i] ^ id[i];
	mask = (uint8_t)((difference - 1U) >> 8);
	for (size_t i = 0; i < sizeof(row->text); i++)
		to[i] ^= (to[i] ^ from[i]) & mask;
	match->known |= mask;
}

static enum rushmore_status look_up(const struct rm_caller *caller,
				    const struct faces_show_args *args,
				    size_t row_count, struct match *match)
{
	enum rushmore_status status = RUSHMORE_OK;
	struct faces_row rows[ROWS_AT_ONCE];

	for (size_t done = 0, count; !status && done < row_count;
	     done += count) {
		count = row_count - done < ROWS_AT_ONCE ? row_count - done :
							  ROWS_AT_ONCE;
		status = read_table(caller, args->table,
				    (1 + done) * sizeof(*rows), rows,
				    count * sizeof(*rows));
		for (size_t i = 0; !status && i < count; i++)
			take_if_equal(match, &rows[i], args->id);
	}
	rm_wipe(rows, sizeof(rows));
	return status;
}

static enum rushmore_status draw_line(const struct rm_caller *caller,
				      const struct faces_place *place,
				      const struct match *match, uint32_t line)
{
	static const uint32_t inks[][2] = { { 0xe8eefc, 0x0b1020 },
					    { 0x8fa0c4, 0xe8eefc } };
	static const uint32_t papers[][2] = { { 0x3a4770, 0x3fe0c5 },
					      { 0x151c32, 0x151c32 } };
	const struct rm_text text = { match->text.lines[line], FACES_LINE_SIZE,
				      inks[line][match->known & 1],
				      papers[line][match->known & 1],
				      view_of(place, line, ZOOM) };

	return rm_draw_text(caller, surface_of(place->label, line), &text);
}

static enum rushmore_status show(const struct rm_caller *caller,
				 const struct faces_show_args *args,
				 struct faces_header *header)
{
	enum rushmore_status status;
	struct match match;

	/* The empty id would match the padding. */
	if (!args->id[0])
		return RUSHMORE_E_BAD_ARGUMENT;
	status = read_header(caller, args->table, header);
	if (status)
		return status;
	match = (struct match){ header->unknown, 0 };
	status = look_up(caller, args, header->row_count, &match);
	for (uint32_t line = 0; !status && line < header->line_count; line++)
		status = draw_line(caller, &args->place, &match, line);
	rm_wipe(&match, sizeof(match));
	return status;
}

static enum rushmore_status move(const struct rm_caller *caller,
				 const struct faces_place *place)
{
	enum rushmore_status status = RUSHMORE_OK;

	for (uint32_t line = 0; !status && line < FACES_MAX_LINES; line++) {
		const struct rm_arrange_args args = {
			surface_of(place->label, line), view_of(place, line, 1)
		};

		status = rm_arrange(caller, &args);
		/* Only the first line is sure to exist. */
		if (line && status == RUSHMORE_E_NO_SURFACE)
			return RUSHMORE_OK;
	}
	return status;
}

static enum rushmore_status act_on_label(const struct rm_caller *caller,
					 const struct rm_call *call,
					 struct faces_header *header)
{
	uint32_t label = *(const uint32_t *)call->args;
	enum rushmore_status status = RUSHMORE_OK;

	if (label >= FACES_MAX_LABELS)
		return RUSHMORE_E_BAD_ARGUMENT;
	if (call->command == FACES_SHOW)
		status = show(caller, call->args, header);
	if (call->command == FACES_MOVE)
		status = move(caller, call->args);
	if (call->command == FACES_HIDE || status)
		for (uint32_t line = 0; line < FACES_MAX_LINES; line++)
			rm_remove(caller, surface_of(label, line));
	return status;
}

static enum rushmore_status invoke(const struct rm_caller *caller,
				   struct rm_call *call)
{
	static const size_t args_sizes[] = {
		[FACES_LOAD] = sizeof(struct faces_load_args),
		[FACES_SHOW] = sizeof(struct faces_show_args),
		[FACES_MOVE] = sizeof(struct faces_place),
		[FACES_HIDE] = sizeof(uint32_t),
	};
	struct faces_header header;
	enum rushmore_status status;

	if (call->command < FACES_LOAD || call->command > FACES_HIDE ||
	    call->args_size != args_sizes[call->command])
		return RUSHMORE_E_BAD_COMMAND;
	status = call->command == FACES_LOAD ?
			 load(caller, call, &header) :
			 act_on_label(caller, call, &header);
	rm_wipe(&header, sizeof(header));
	return status;
}

RM_SERVICE(faces) = { .uuid = FACES_UUID, .invoke = invoke };
