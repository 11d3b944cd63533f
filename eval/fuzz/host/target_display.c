// SPDX-License-Identifier: BSD-2-Clause
/* Sealed content, grants, and the default service's commands, under valid keys. */
#include <stdlib.h>
#include <string.h>

#include "../../../platform/host/display.h"
#include "viewer.h"

const uint8_t fuzz_default_service[] = RM_DEFAULT_SERVICE_UUID;

/* What each app has open. */
static FUZZ_RESET struct fuzz_content contents[FUZZ_APPS][2];

static enum rushmore_status send(unsigned int app, uint32_t command,
				 const void *args, size_t args_size,
				 struct ch_shared payload)
{
	struct fuzz_request request = {
		.app = app,
		.service = fuzz_default_service,
		.command = command,
		.args = args,
		.args_size = args_size,
		.payload = payload.bytes,
		.payload_size = payload.size,
	};

	return fuzz_send(&request);
}

#define SEND(app, command, args) \
	send(app, command, &(args), sizeof(args), (struct ch_shared){ 0 })

struct rm_view fuzz_view(struct fuzz_step *step)
{
	static const int16_t places[] = {
		-7, 0, 100, 110, 230, 480, 790, 1275
	};
	struct rm_view view = { .zoom = 1 };

	view.x = FUZZ_PICK(step, places);
	view.y = FUZZ_PICK(step, places) + fuzz_byte(step) % 16;
	view.z = fuzz_byte(step) % 3;
	if (fuzz_one_in(step, 2))
		return view;
	view.zoom += fuzz_byte(step) % 3;
	view.quarter_turns = fuzz_byte(step) % 4;
	view.flags = fuzz_byte(step) % 8;
	view.window_high = fuzz_one_in(step, 2) ? fuzz_number(step) : 0;
	view.window_low = view.window_high / 4;
	fuzz_spoil(step, &view, sizeof(view));
	return view;
}

static uint32_t surface(struct fuzz_step *step)
{
	return fuzz_mostly(step, fuzz_byte(step) % 3);
}

enum rushmore_status fuzz_open(unsigned int app,
			       const struct rm_content_preamble *preamble,
			       const uint8_t *digest, size_t size)
{
	const struct rm_content_header *header = &preamble->header;
	struct fuzz_request request = { app,
					fuzz_default_service,
					RM_OPEN,
					digest,
					preamble,
					RM_DIGEST_SIZE,
					.payload_size = size };
	enum rushmore_status status = fuzz_send(&request);

	if (status)
		return status;
	RULE(fuzz_is_granted(preamble, digest,
			     fuzz_apps[app % FUZZ_APPS].head.name));
	RULE(request.reply.result_size == sizeof(*header) &&
	     !memcmp(request.reply.result, header, sizeof(*header)));
	/* Its stripes have no tags, so Linux could choose what a reader got. */
	RULE(header->cipher != RM_CIPHER_VISUAL || !header->flags);
	return RUSHMORE_OK;
}

/* Linux writes to the shared buffer just after the secure world has read it. */
static void race(const void *from)
{
	*(uint8_t *)from ^= 1;
	host_after_copy = NULL;
}

/* Sends stripes that are spoilt or cut short at times, and then must be refused. */
static enum rushmore_status send_stripes(struct fuzz_step *step,
					 unsigned int app, uint32_t command,
					 const void *args, size_t args_size,
					 struct ch_shared stripes,
					 bool has_tags)
{
	struct ch_shared sent = fuzz_share(stripes.bytes, stripes.size);
	enum rushmore_status status;
	bool is_genuine;

	if (fuzz_one_in(step, 4))
		fuzz_spoil(step, sent.bytes, sent.size);
	sent.size = fuzz_mostly(step, sent.size) % (sent.size + 1);
	is_genuine = sent.size == stripes.size &&
		     !memcmp(sent.bytes, stripes.bytes, sent.size);
	host_after_copy = fuzz_one_in(step, 8) ? race : NULL;
	status = send(app, command, args, args_size, sent);
	host_after_copy = NULL;
	RULE(status || is_genuine || !has_tags);
	free(sent.bytes);
	return status;
}

enum rushmore_status fuzz_show(struct fuzz_step *step, unsigned int app,
			       const struct fuzz_content *content)
{
	const struct rm_content_header *header = &content->preamble.header;
	bool has_tags = header->cipher != RM_CIPHER_VISUAL;
	struct rm_display_args whole = { .surface = surface(step) };
	struct rm_decrypt_args part = { .surface = whole.surface };
	struct ch_shared frame, stripes;
	enum rushmore_status status;

	memcpy(whole.frame.content, content->digest, RM_DIGEST_SIZE);
	whole.frame.number =
		fuzz_mostly(step, fuzz_byte(step) % header->frame_count);
	whole.flags = fuzz_mostly(step, fuzz_one_in(step, 4));
	whole.view = fuzz_view(step);
	frame = fuzz_seal_frame(content, whole.frame.number, step->bytes,
				FUZZ_STEP_SIZE);

	if (!fuzz_one_in(step, 4)) {
		status = send_stripes(step, app, RM_DECRYPT_AND_DISPLAY, &whole,
				      sizeof(whole), frame, has_tags);
	} else {
		size_t first = fuzz_byte(step) % rm_stripe_count(header);
		size_t offset = first * RM_SEALED_STRIPE_SIZE;

		stripes.bytes = (uint8_t *)frame.bytes + offset;
		stripes.size = frame.size - offset < RM_SEALED_STRIPE_SIZE ?
				       frame.size - offset :
				       RM_SEALED_STRIPE_SIZE;
		part.frame = whole.frame;
		part.first_stripe = fuzz_mostly(step, first);
		part.stripe_count = fuzz_mostly(step, 1);
		send_stripes(step, app, RM_DECRYPT, &part, sizeof(part),
			     stripes, has_tags);
		status = SEND(app, RM_DISPLAY, whole);
	}
	RULE(status || (header->format != RM_FORMAT_DATA &&
			header->format != RM_FORMAT_FILE));
	free(frame.bytes);
	return status;
}

static void open_new(struct fuzz_step *step, unsigned int app,
		     struct fuzz_content *kept, bool is_spoilt)
{
	struct fuzz_content content = { .preamble.header = fuzz_header(step) };

	if (is_spoilt)
		fuzz_spoil(step, &content.preamble.header,
			   offsetof(struct rm_content_header, salt));
	fuzz_grant(&content, fuzz_apps[app].head.name);
	if (!fuzz_open(app, &content.preamble, content.digest,
		       sizeof(content.preamble)))
		*kept = content;
}

static void use_content(struct fuzz_step *step, uint8_t kind, bool is_spoilt)
{
	unsigned int app = fuzz_one_in(step, 4);
	struct fuzz_content *content = &FUZZ_PICK(step, contents[app]);

	if (kind < 16 || !content->preamble.header.magic)
		open_new(step, app, content, is_spoilt);
	if (content->preamble.header.magic)
		fuzz_show(step, kind % 32 ? app : !app, content);
}

static void step_content(struct fuzz_step *step, uint8_t kind)
{
	if (!fuzz_disturb(step, kind))
		use_content(step, kind % 64, true);
}

FUZZ_TARGET(content) = {
	"content",
	"sealed content: any header that a server could grant, and its stripes",
	fuzz_prepare_sessions,
	step_content,
};

static void step_grants(struct fuzz_step *step, uint8_t kind)
{
	static struct fuzz_content genuine;
	struct rm_content_preamble preamble;

	if (!genuine.preamble.header.magic) {
		genuine.preamble.header = fuzz_header(&(struct fuzz_step){
			(uint8_t[FUZZ_STEP_SIZE]){ 0 }, 0 });
		fuzz_grant(&genuine, fuzz_apps[0].head.name);
	}
	if (fuzz_disturb(step, kind))
		return;
	preamble = genuine.preamble;
	fuzz_spoil(step, &preamble, sizeof(preamble));
	if (kind % 4 == 1)
		fuzz_sign(&preamble.grant, sizeof(preamble.grant));
	if (kind == 0)
		memset(&preamble.grant, 0, sizeof(preamble.grant));
	fuzz_open(fuzz_one_in(step, 4), &preamble, genuine.digest,
		  fuzz_mostly(step, sizeof(preamble)) % (sizeof(preamble) + 1));
}

FUZZ_TARGET(grants) = {
	"grants",
	"grants, as changed before signing and after",
	fuzz_prepare_sessions,
	step_grants,
};

static void step_default(struct fuzz_step *step, uint8_t kind)
{
	unsigned int app = kind % 4 == 3;
	struct rm_arrange_args args;

	if (fuzz_disturb(step, kind))
		return;
	if (kind < 112) {
		use_content(step, kind, false);
		return;
	}
	args.surface = surface(step);
	args.view = fuzz_view(step);
	if (kind < 176)
		SEND(app, RM_ARRANGE, args);
	else if (kind < 200)
		SEND(app, RM_REMOVE, args.surface);
	else if (kind < 216)
		SEND(app, RM_CLOSE, FUZZ_PICK(step, contents[app]).digest);
	else
		send(app, kind < 224 ? RM_FLIP : RM_SYNC, NULL, 0,
		     (struct ch_shared){ 0 });
}

FUZZ_TARGET(service_default) = {
	"service-default",
	"the default service: two apps that show, move and remove surfaces",
	fuzz_prepare_sessions,
	step_default,
};
