// SPDX-License-Identifier: BSD-2-Clause
#include "modules.h"

#include <err.h>
#include <rushmore/admin.h>
#include <stdio.h>

static int report(const char *subject, enum rushmore_status status)
{
	if (status)
		warnx("%s: %s: %s", subject, rushmore_status_name(status),
		      rushmore_strerror(status));
	return status != RUSHMORE_OK;
}

static int send_file(const char *path,
		     enum rushmore_status (*send)(const void *, size_t))
{
	static char bytes[RUSHMORE_MAX_MODULE_SIZE];
	FILE *file = fopen(path, "rb");
	const size_t size = file ? fread(bytes, 1, sizeof(bytes), file) : 0;
	const bool is_read = file && !ferror(file);

	if (!is_read)
		warn("%s", path);
	if (file)
		fclose(file);
	return !is_read || report(path, send(bytes, size));
}

int modules_load(char **paths)
{
	int failed = 0;

	for (; *paths; paths++)
		failed |= send_file(*paths, rushmore_load_module);
	return failed;
}

int modules_unload(const char *name)
{
	return report(name, rushmore_unload_module(name));
}

int modules_unload_by_request(const char *path)
{
	return send_file(path, rushmore_unload_by_request);
}

int modules_list(void)
{
	struct rushmore_loaded_modules loaded;
	const enum rushmore_status status = rushmore_get_modules(&loaded);

	for (size_t i = 0; i < loaded.count; i++) {
		const struct rushmore_loaded_module *module = &loaded.all[i];

		printf("%-16s %-4u ", module->name, module->version);
		for (size_t n = 0; n < sizeof(module->hash); n++)
			printf("%02x", module->hash[n]);
		printf("%s%s%s%s\n", module->draws ? " draw" : "",
		       module->reads ? " read" : "",
		       module->callable ? " callable" : "",
		       module->pinned ? " pinned" : "");
	}
	return report("cannot list the modules", status);
}
