/* SPDX-License-Identifier: BSD-2-Clause */
/* The modules that are loaded, and their instances. One mutex guards both. */
#ifndef SB_TABLE_H
#define SB_TABLE_H

#include <monitor/instance.h>
#include <trust/voucher.h>

#define SB_INSTANCES 55

struct sb_module {
	struct rm_module_identity identity;
	struct tr_voucher voucher;
	mon_page_t pages[RM_MODULE_MAX_PAGES];
	/* These are as they were signed. */
	struct rm_module_manifest manifest;
	uint8_t hashes[][RM_DIGEST_SIZE];
};

struct sb_instance {
	struct mon_instance machine;
	const struct sb_module *module; /* NULL once that is unloaded */
	struct rm_module_identity identity;
	uint32_t time_limit_ms;
	unsigned int owner;
	bool is_busy;
};

/* loader.c. The first takes shared memory, and can set `*module` even if it fails. */
enum rushmore_status sb_read_module(const uint8_t *file, size_t size,
				    struct sb_module **module);
void sb_free_module(struct sb_module *module);

/*
 * table.c. Finds or starts the caller's instance, and keeps it for this call. An app
 * names a module by its UUID, and another module by its hash.
 */
enum rushmore_status sb_claim(const struct rm_caller *caller, const uint8_t *id,
			      struct sb_instance **instance);
void sb_let_go(struct sb_instance *instance, bool ends_it);

/* touch_driver.c. The first starts a module, with its device if it has one. */
bool sb_start_machine(struct mon_instance *machine,
		      const struct sb_module *module,
		      const struct mon_process *app);
void sb_log_end(const struct mon_instance *machine, enum rushmore_status why);
/* Ends the one that there was. Takes NULL too. */
void sb_set_touch_driver(const struct sb_module *module);

#endif
