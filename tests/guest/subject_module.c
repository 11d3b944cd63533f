// SPDX-License-Identifier: BSD-2-Clause
/* A module that uses all of the SDK, for tests/test_modules.py. */
#include <rushmore/module.h>
#include <string.h>

#define BUFFER(n) call->buffers[n].bytes, call->buffers[n].size

static uint32_t calls = 100;
/* It is in the module's file, unless that is encrypted. */
static const char recipe[] = "eleven herbs and spices";

RM_ENTRY(count)
{
	call->value = ++calls + call->words[0] + call->words[3];
	return RUSHMORE_OK;
}

/* Gives the recipe's first letter, and who is calling. */
RM_ENTRY(who)
{
	call->value = *(const volatile char *)(recipe + call->words[0]) +
		      1000 * call->caller->shielded;
	memcpy(call->buffers[0].bytes, call->caller->name,
	       call->buffers[0].size = strlen(call->caller->name));
	return RUSHMORE_OK;
}

/* The last buffer gets the sum of the others' bytes, in each place. */
RM_ENTRY(add)
{
	const struct rm_buffer *sum = &call->buffers[call->buffer_count - 1];

	for (const struct rm_buffer *part = call->buffers; part < sum; part++)
		for (size_t i = 0; i < part->size; i++)
			((uint8_t *)sum->bytes)[i % sum->size] +=
				((uint8_t *)part->bytes)[i];
	return call->words[0];
}

RM_ENTRY(call_out)
{
	struct rm_call_out out = {
		call->words[0], { call->words[1] }, BUFFER(0), BUFFER(1), 0
	};
	const enum rushmore_status status = rm_module_call_out(&out);

	call->buffers[1].size = out.in_size;
	call->value = out.value;
	return status;
}

RM_ENTRY(save)
{
	return rm_module_save(call->words[0] ? "other" : "note", BUFFER(0));
}

RM_ENTRY(load)
{
	return rm_module_load("note", call->buffers[0].bytes,
			      &call->buffers[0].size);
}

RM_ENTRY(remove)
{
	return rm_module_delete("note");
}

RM_ENTRY(encrypt)
{
	rm_module_encrypt(call->buffers[1].bytes, BUFFER(0));
	return RUSHMORE_OK;
}

RM_ENTRY(decrypt)
{
	return rm_module_decrypt(call->buffers[1].bytes, BUFFER(0));
}

/* A message, and out come its signature and the public key. A private key may follow. */
RM_ENTRY(sign)
{
	rm_module_sign(call->buffers[1].bytes, BUFFER(0),
		       call->buffers[3].bytes);
	rm_module_public_key(call->buffers[2].bytes, call->buffers[3].bytes);
	return RUSHMORE_OK;
}

RM_ENTRY(verify)
{
	call->value = rm_module_verify(call->buffers[1].bytes, BUFFER(0),
				       call->buffers[2].bytes);
	return RUSHMORE_OK;
}

RM_ENTRY(attest)
{
	return rm_module_attest(call->buffers[1].bytes, call->buffers[0].bytes);
}

RM_ENTRY(random)
{
	rm_module_random(BUFFER(0));
	return RUSHMORE_OK;
}

/* Calls an entry point of the module with that hash, with the lent memory's address. */
RM_ENTRY(relay)
{
	char entry[28] = "";
	size_t size;
	uint32_t *lent = rm_module_lent(&size);
	enum rushmore_status status;

	if (size)
		*lent = 7;
	memcpy(entry, BUFFER(1));
	status = rm_module_call(call->buffers[0].bytes, entry, call->words,
				&call->value);
	call->value += size ? *lent : 0;
	return status;
}

/* Opens sealed data of one stripe, and shows it as text. The digest comes first. */
RM_ENTRY(label)
{
	const struct rm_content_preamble *preamble = call->buffers[1].bytes;
	struct rm_decrypt_args all = { .stripe_count = 1 };
	struct rm_content_header header;
	char utf8[100];
	struct rm_text text = { utf8,
				0,
				0xffffff,
				0x203040,
				{ 40, 60, .zoom = (uint8_t)call->words[0] } };
	enum rushmore_status status;

	memcpy(all.frame.content, BUFFER(0));
	status =
		rm_open(call->caller, all.frame.content, BUFFER(1)) ?:
			rm_get_header(call->caller, all.frame.content, &header);
	text.size = status ? 0 : header.width;
	status =
		status ?:
			rm_decrypt(call->caller, &all, preamble + 1, call->buffers[1].size - sizeof(*preamble)) ?:
			rm_read(call->caller, 0, &all.frame, 0, utf8, text.size) ?:
			rm_draw_text(call->caller, 1, &text);
	rm_sync();
	return status;
}
