// SPDX-License-Identifier: BSD-2-Clause
/*
 * module-caller STEP...	an app that calls modules, for the attacks and the tests
 *
 *	+NAME	registers a module, and uses it from here on
 *	-	unregisters it
 *	wait	says "waiting", and waits for SIGUSR1
 *	ENTRY[,w=WORD][,in=TEXT][,hex=BYTES][,file=PATH][,out=SIZE]...
 *		calls it, and prints the status, the value and each output in hex
 */
#include <err.h>
#include <rushmore/modules.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (4 << 20)

enum handler_command {
	REVERSE,
	CALL_AGAIN,
	WAIT
};

static struct rushmore_module *module;
static sigset_t go;

static void wait_to_go(void)
{
	int signal;

	puts("waiting");
	sigwait(&go, &signal);
}

static enum rushmore_status handle(void *context,
				   struct rushmore_call_out *call)
{
	uint8_t *data = call->data;

	if (call->command == CALL_AGAIN)
		return rushmore_call_module(
			module,
			&(struct rushmore_invocation){ .entry = "count" });
	if (call->command == WAIT)
		wait_to_go();
	for (size_t i = 0; i < call->size / 2; i++) {
		const uint8_t byte = data[i];

		data[i] = data[call->size - 1 - i];
		data[call->size - 1 - i] = byte;
	}
	call->answer_size = call->size;
	call->value = call->words[0] + *(int *)context;
	return RUSHMORE_OK;
}

static struct rushmore_buffer make_buffer(const char *kind, const char *text)
{
	struct rushmore_buffer buffer = { malloc(MOST_BYTES), 0, RUSHMORE_IN };
	uint8_t *bytes = buffer.bytes;
	FILE *file;

	if (!strcmp(kind, "out")) {
		buffer.size = strtoul(text, NULL, 0);
		buffer.direction = RUSHMORE_OUT;
	} else if (!strcmp(kind, "hex")) {
		while (sscanf(text + 2 * buffer.size, "%2hhx",
			      bytes + buffer.size) == 1) /* NOLINT */
			buffer.size++;
	} else if (!strcmp(kind, "file") && (file = fopen(text, "rb"))) {
		buffer.size = fread(bytes, 1, MOST_BYTES, file);
		fclose(file);
	} else {
		memcpy(bytes, text, buffer.size = strlen(text));
	}
	return buffer;
}

static void call(char *step)
{
	struct rushmore_invocation call = { .entry = strsep(&step, ",") };
	size_t words = 0, count = 0;
	enum rushmore_status status;

	for (char *text; (text = strsep(&step, ","));) {
		const char *kind = strsep(&text, "=");

		if (!strcmp(kind, "w"))
			call.words[words++] = strtoul(text, NULL, 0);
		else
			call.buffers[count++] = make_buffer(kind, text);
	}
	status = rushmore_call_module(module, &call);
	printf("%s %u", rushmore_status_name(status), call.value);
	for (struct rushmore_buffer *buffer = call.buffers;
	     buffer < call.buffers + count; buffer++) {
		for (size_t i = 0;
		     !status && buffer->direction == RUSHMORE_OUT &&
		     i < buffer->size;
		     i++)
			printf(i ? "%02x" : " %02x",
			       ((uint8_t *)buffer->bytes)[i]);
		free(buffer->bytes);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	static int context = 1000;
	const struct rushmore_module_options options = { handle, &context,
							 NULL };
	/* No module is ever given this. */
	char *volatile secret = strdup("the app's own secret");
	enum rushmore_status status;
	struct rushmore *rm;

	setlinebuf(stdout);
	sigaddset(&go, SIGUSR1);
	sigprocmask(SIG_BLOCK, &go, NULL);
	if ((status = rushmore_connect(&rm)))
		errx(1, "%s", rushmore_strerror(status));
	for (int i = 1; i < argc; i++) {
		if (*argv[i] == '+' &&
		    (status = rushmore_register(rm, argv[i] + 1, &options,
						&module)))
			errx(1, "%s", rushmore_status_name(status));
		if (*argv[i] == '-')
			rushmore_unregister(module);
		else if (!strcmp(argv[i], "wait"))
			wait_to_go();
		else if (*argv[i] != '+')
			call(argv[i]);
	}
	free(secret);
	return 0;
}
