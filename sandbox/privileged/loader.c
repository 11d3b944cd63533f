// SPDX-License-Identifier: BSD-2-Clause
/* From a signed module's file to pages in secure RAM. abi/module.h has the format. */
#include <hal/crypto.h>
#include <hal/defence.h>
#include <hal/lock.h>
#include <hal/user.h>
#include <sandbox/keeper.h>
#include <stdlib.h>
#include <string.h>
#include <trust/cipher.h>
#include <trust/memory.h>

#include "table.h"

#define SIGNED_SIZE(pages)                                            \
	(sizeof(struct rm_module_manifest) + (pages)*RM_DIGEST_SIZE + \
	 HAL_SIGNATURE_SIZE)

static enum rushmore_status read_page(struct sb_module *module, uint32_t n,
				      const uint8_t *from, const uint32_t *key)
{
	const struct hal_aead stream = {
		.key = key, .nonce = (const uint32_t[]){ n, 0, 0 }
	};
	const uint32_t masks = hal_lock();
	uint8_t *page = mon_page_bytes(module->pages[n] = mon_page_take());

	hal_unlock(masks);
	if (!module->pages[n])
		return RUSHMORE_E_MODULES_FULL;
	tr_copy(page, from + n * HAL_PAGE_SIZE, HAL_PAGE_SIZE);
	if (!hal_sha256_matches(module->hashes[n], page, HAL_PAGE_SIZE) &&
	    RM_DEFENDS(module_pages))
		return RUSHMORE_E_MODULE_CHANGED;
	if (module->manifest.grant.magic)
		tr_chacha20(&stream, 0, page, HAL_PAGE_SIZE);
	hal_page_publish_code(page);
	return RUSHMORE_OK;
}

/* The manifest is sound, and the rest of the file is as long as that says. */
static enum rushmore_status read_rest(struct sb_module *it, const uint8_t *file,
				      const uint32_t *key)
{
	const uint32_t pages = it->manifest.layout.pages;
	enum rushmore_status status;

	tr_copy(it->hashes, file + sizeof(it->manifest),
		SIGNED_SIZE(pages) - sizeof(it->manifest));
	memcpy(it->identity.name, it->manifest.name, RM_NAME_SIZE);
	it->identity.version = it->manifest.module_version;
	it->identity.flags = it->manifest.flags;
	memcpy(it->voucher.name, it->manifest.name, RM_NAME_SIZE);
	it->voucher.version = it->manifest.module_version;
	status = sb_vouch(&it->voucher, &it->manifest, SIGNED_SIZE(pages));
	memcpy(it->identity.hash, it->voucher.digest, RM_DIGEST_SIZE);
	for (uint32_t n = 0; !status && n < pages; n++)
		status = read_page(it, n, file + SIGNED_SIZE(pages), key);
	return status;
}

enum rushmore_status sb_read_module(const uint8_t *file, size_t size,
				    struct sb_module **module)
{
	const size_t pages =
		(size - SIGNED_SIZE(0)) / (HAL_PAGE_SIZE + RM_DIGEST_SIZE);
	uint32_t key[RM_CONTENT_KEY_SIZE / sizeof(uint32_t)];
	struct sb_errand errand = { SB_CHECK_MODULE, NULL,
				    sizeof(struct rm_module_manifest), key,
				    .out_size = sizeof(key) };
	enum rushmore_status status = RUSHMORE_E_BAD_MODULE;
	struct sb_module *it;

	if (pages > RM_MODULE_MAX_PAGES ||
	    size != SIGNED_SIZE(pages) + pages * HAL_PAGE_SIZE)
		return status;
	if (!(it = *module = calloc(1, sizeof(*it) + SIGNED_SIZE(pages))))
		return RUSHMORE_E_INTERNAL;
	tr_copy(&it->manifest, file, sizeof(it->manifest));
	errand.in = &it->manifest;
	if (it->manifest.layout.pages == pages)
		status = sb_ask_keeper(&errand) ?: read_rest(it, file, key);
	hal_wipe(key, sizeof(key));
	tr_wipe_stack();
	return status;
}

void sb_free_module(struct sb_module *module)
{
	for (size_t n = 0;
	     module && n < RM_MODULE_MAX_PAGES && module->pages[n]; n++) {
		const uint32_t masks = hal_lock();

		mon_page_drop(module->pages[n]);
		hal_unlock(masks);
	}
	free(module);
}
