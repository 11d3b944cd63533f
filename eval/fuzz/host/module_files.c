// SPDX-License-Identifier: BSD-2-Clause
/* Modules as a deployment would sign them, on libsodium. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "module.h"

uint32_t (*fuzz_play_instance)(struct rm_shield_regs *regs);

static uint8_t fill_of(unsigned int number)
{
	return 0x10 * (1 + number);
}

void fuzz_make_module(struct fuzz_module_file *file, unsigned int number,
		      uint32_t flags, bool is_encrypted)
{
	static const uint8_t key[RM_CONTENT_KEY_SIZE] = "the key of a module";
	struct rm_module_manifest *manifest = &file->manifest;

	*manifest = (struct rm_module_manifest){
		.magic = RM_MODULE_MAGIC,
		.version = RM_MODULE_VERSION,
		.flags = flags,
		.layout = { 1, 2, FUZZ_MODULE_PAGES, FUZZ_MODULE_MEMORY,
			    flags & RM_MODULE_CALLABLE ? 0 :
							 RM_MODULE_LENT_STEP },
		.time_limit_ms = FUZZ_MODULE_TIME_MS,
	};
	memcpy(manifest->name, FUZZ_MODULE_SERVICE(number), RM_UUID_SIZE);
	memcpy(manifest->service, FUZZ_MODULE_SERVICE(number), RM_UUID_SIZE);
	if (is_encrypted) {
		manifest->grant.magic = RM_MODULE_MAGIC;
		fuzz_wrap_for_device(&manifest->grant, key);
	}
	for (uint32_t n = 0; n < FUZZ_MODULE_PAGES; n++) {
		uint8_t *page =
			memset(file->pages[n], fill_of(number) + n, PAGE);

		if (is_encrypted)
			crypto_stream_chacha20_ietf_xor(
				page, page, PAGE,
				(const uint8_t *)(uint32_t[3]){ n }, key);
		crypto_hash_sha256(file->hashes[n], page, PAGE);
	}
}

struct fuzz_module fuzz_describe_module(const struct fuzz_module_file *file,
					unsigned int number)
{
	struct fuzz_module module = { .manifest = file->manifest,
				      .identity.version =
					      file->manifest.module_version,
				      .identity.flags = file->manifest.flags,
				      .fill = fill_of(number) };

	memcpy(module.identity.name, file->manifest.name, RM_NAME_SIZE);
	crypto_hash_sha256(module.identity.hash, (const uint8_t *)file,
			   offsetof(struct fuzz_module_file, signature));
	return module;
}

struct rm_unload fuzz_unload_request(const struct rm_module_identity *module)
{
	struct rm_unload request = { .magic = RM_UNLOAD_MAGIC,
				     .version = RM_MODULE_VERSION };

	memcpy(request.name, module->name, RM_NAME_SIZE);
	memcpy(request.hash, module->hash, RM_DIGEST_SIZE);
	return request;
}

enum rushmore_status fuzz_manage(uint32_t command, void *bytes, size_t *size)
{
	const struct ch_shared shared = fuzz_share(bytes, *size);
	const enum rushmore_status status =
		ch_handler()->manage(command, shared.bytes, size);

	if (shared.size)
		memcpy(bytes, shared.bytes, shared.size);
	free(shared.bytes);
	return status;
}
