// SPDX-License-Identifier: BSD-2-Clause
/* Module files and unload requests, signed and not, against a record of what is loaded. */
#include <abi/policy.h>
#include <string.h>

#include "module.h"

static uint32_t pages_at_start;
static FUZZ_RESET struct fuzz_module loaded[RM_MAX_MODULES];
static FUZZ_RESET size_t count;
static FUZZ_RESET struct list {
	struct rm_policy head;
	struct rm_policy_rule rule;
	uint8_t signature[HAL_SIGNATURE_SIZE];
} in_force;
static const struct fuzz_module *running;

static bool is_barred(const struct rm_module_identity *module)
{
	return in_force.head.magic &&
	       !memcmp(in_force.rule.name, module->name, RM_NAME_SIZE) &&
	       (in_force.rule.flags ||
		module->version < in_force.rule.min_version);
}

static struct fuzz_module *find_service(const uint8_t *service)
{
	for (size_t i = 0; i < count; i++)
		if (!memcmp(loaded[i].manifest.service, service, RM_UUID_SIZE))
			return &loaded[i];
	return NULL;
}

static void note_load(const struct fuzz_module_file *file, unsigned int number)
{
	const struct fuzz_module module = fuzz_describe_module(file, number);
	const struct rm_module_layout *layout = &file->manifest.layout;
	struct fuzz_module *old = find_service(file->manifest.service);

	RULE(fuzz_is_signed(file, FUZZ_MODULE_SIGNED_SIZE));
	for (unsigned int n = 0; n < FUZZ_MODULE_PAGES; n++)
		RULE(hal_sha256_matches(file->hashes[n], file->pages[n], PAGE));
	RULE(layout->memory <= RM_MODULE_MAX_MEMORY &&
	     layout->lent <= RM_MODULE_MAX_MEMORY);
	RULE(!layout->lent || !(module.identity.flags & RM_MODULE_CALLABLE));
	RULE(!is_barred(&module.identity));
	RULE(old ? old->identity.version <= module.identity.version :
		   count < RM_MAX_MODULES);
	*(old ?: &loaded[count++]) = module;
}

static void load(struct fuzz_step *step, bool is_resigned)
{
	static struct fuzz_module_file file;
	struct rm_module_manifest *manifest = &file.manifest;
	const unsigned int number = fuzz_byte(step) % FUZZ_MODULES;
	static uint8_t bytes[sizeof(file) + 8];
	size_t size;

	fuzz_make_module(&file, number, fuzz_byte(step) % 16,
			 fuzz_one_in(step, 4));
	manifest->module_version = fuzz_byte(step) % 4;
	if (is_resigned && fuzz_one_in(step, 2))
		fuzz_spoil(step, &manifest->layout, sizeof(manifest->layout));
	else if (is_resigned)
		fuzz_spoil(step, manifest,
			   offsetof(struct rm_module_manifest, entries));
	/* With no magic number it would be a sound module of other bytes. */
	if (is_resigned && fuzz_one_in(step, 8))
		fuzz_spoil(step, &manifest->grant.version,
			   sizeof(manifest->grant) - sizeof(uint32_t));
	fuzz_sign(&file, FUZZ_MODULE_SIGNED_SIZE);
	if (!is_resigned && fuzz_one_in(step, 2))
		fuzz_spoil(step, &file, FUZZ_MODULE_SIGNED_SIZE);
	else if (!is_resigned)
		fuzz_spoil(step, FUZZ_PICK(step, file.pages), PAGE);

	memcpy(bytes, &file, sizeof(file));
	size = fuzz_one_in(step, 16) ?
		       sizeof(bytes) :
		       fuzz_mostly(step, sizeof(file)) % sizeof(bytes);
	if (fuzz_manage(RM_PTA_LOAD, bytes, &size))
		return;
	RULE(size == sizeof(file));
	note_load(&file, number);
}

static void load_too_many(void)
{
	static struct fuzz_module_file file;
	size_t size = sizeof(file);

	fuzz_make_module(&file, 0, 0, false);
	for (int n = 0; n <= RM_MAX_MODULES; n++) {
		file.manifest.name[0] =
			(char)(file.manifest.service[0] = 'A' + n);
		fuzz_sign(&file, FUZZ_MODULE_SIGNED_SIZE);
		if (!fuzz_manage(RM_PTA_LOAD, &file, &size))
			note_load(&file, 0);
	}
}

static bool is_listed(const struct fuzz_module *module, size_t *listed)
{
	struct rm_module_identity list[RM_MAX_MODULES + 1] = { 0 };
	size_t size = sizeof(list);

	RULE(!fuzz_manage(RM_PTA_MODULES, list, &size));
	*listed = size / sizeof(*list);
	for (size_t i = 0; i < *listed; i++)
		if (!memcmp(&list[i], &module->identity, sizeof(*list)))
			return true;
	return false;
}

/* Two modules can have one name, and then the firmware picks. */
static void note_unload(const struct rm_unload *request)
{
	struct fuzz_module *gone = loaded;
	size_t listed;

	while (gone < loaded + count && is_listed(gone, &listed))
		gone++;
	RULE(gone < loaded + count &&
	     !memcmp(request->name, gone->identity.name, RM_NAME_SIZE));
	if (gone->identity.flags & RM_MODULE_PINNED) {
		const struct rm_unload right =
			fuzz_unload_request(&gone->identity);

		RULE(!memcmp(request, &right,
			     offsetof(struct rm_unload, signature)));
		RULE(fuzz_is_signed(request, sizeof(*request)));
	}
	*gone = loaded[--count];
}

static void unload(struct fuzz_step *step, bool is_resigned)
{
	struct rm_unload request = fuzz_unload_request(
		&loaded[fuzz_byte(step) % (count + !count)].identity);
	size_t size =
		fuzz_mostly(step, sizeof(request)) % (sizeof(request) + 1);

	if (!is_resigned)
		fuzz_sign(&request, sizeof(request));
	fuzz_spoil(step, &request, sizeof(request));
	if (is_resigned)
		fuzz_sign(&request, sizeof(request));
	if (!fuzz_manage(RM_PTA_UNLOAD, &request, &size))
		note_unload(&request);
}

static void revoke_one(struct fuzz_step *step)
{
	struct list list = { .head = { RM_POLICY_MAGIC, RM_POLICY_VERSION, 1,
				       in_force.head.serial + 1 } };
	size_t size = sizeof(list);

	memcpy(list.rule.name,
	       FUZZ_MODULE_SERVICE(fuzz_byte(step) % FUZZ_MODULES),
	       RM_UUID_SIZE);
	list.rule.min_version = fuzz_byte(step) % 5;
	list.rule.flags = fuzz_one_in(step, 4);
	fuzz_sign(&list, size);
	if (ch_policy_set((struct ch_shared){ &list, size }))
		return;
	in_force = list;
	for (size_t i = count; i--;)
		if (is_barred(&loaded[i].identity))
			loaded[i] = loaded[--count];
}

static uint32_t answer_at_once(struct rm_shield_regs *regs)
{
	RULE(running);
	fuzz_check_instance(running, 0, host_user()->table, host_user()->table);
	regs->r[0] = RUSHMORE_OK;
	regs->r[12] = RM_MODULE_RETURN;
	return RM_EXCEPTION_SVC;
}

static void call(struct fuzz_step *step)
{
	struct fuzz_request request = {
		.service = FUZZ_MODULE_SERVICE(fuzz_byte(step) % FUZZ_MODULES)
	};

	running = find_service(request.service);
	RULE(fuzz_send(&request) || running);
}

/* The sanitizer sees a write past the room that Linux gave. */
static void ask(struct fuzz_step *step)
{
	uint8_t room[UINT8_MAX] = { 0 };
	const size_t given = fuzz_byte(step);
	size_t size = given;

	RULE(fuzz_manage(fuzz_one_in(step, 4) ? RM_PTA_IDENTITY :
						RM_PTA_MODULES,
			 room, &size) ||
	     size <= given);
}

static void step_loader(struct fuzz_step *step, uint8_t kind)
{
	size_t listed = count;

	if (fuzz_disturb(step, kind))
		return;
	if (kind < 120)
		load(step, kind % 2);
	else if (kind < 156)
		unload(step, kind % 2);
	else if (kind < 168)
		revoke_one(step);
	else if (kind < 220)
		call(step);
	else if (kind < 231)
		ask(step);
	else if (fuzz_one_in(step, 16))
		load_too_many();

	is_listed(loaded, &listed);
	RULE(listed == count);
	for (size_t i = 0; i < count; i++)
		RULE(is_listed(&loaded[i], &listed));
}

static void finish(void)
{
	RULE(!mon_counters.instances);
	RULE(mon_counters.shield_pages ==
	     pages_at_start + count * FUZZ_MODULE_PAGES);
}

static void prepare(void)
{
	fuzz_prepare_sessions();
	pages_at_start = mon_counters.shield_pages;
	fuzz_play_instance = answer_at_once;
	fuzz_finish = finish;
}

FUZZ_TARGET(loader) = {
	"loader",
	"module files and unload requests, as changed before signing and after",
	prepare,
	step_loader,
};
