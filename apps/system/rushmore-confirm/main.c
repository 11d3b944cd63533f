// SPDX-License-Identifier: BSD-2-Clause
/*
 * Puts a content service's prompts to the user. A process that has read under a grant ends
 * with that grant, so each prompt gets a new one.
 */
#include <err.h>
#include <getopt.h>
#include <rushmore/service.h>
#include <sodium.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../ui/usage.h"
#include "prompt.h"

#define RETRY_SECONDS 3

static const char usage[] =
	"usage: rushmore-confirm --from URL [--once]\n\n"
	"Shows each prompt that `rushmore confirm` gives the service for this device.\n"
	"With --once it ends after one.\n";

static void await_prompt(const char *url)
{
	for (bool is_waiting = false, has_warned = false; !is_waiting;) {
		const enum rushmore_status status =
			rushmore_await_prompt(url, &is_waiting);

		if (status == RUSHMORE_E_BAD_URL)
			check(status, url);
		if (status && !has_warned)
			warnx("%s; trying again", explain(status));
		has_warned = status;
		if (status)
			sleep(RETRY_SECONDS);
	}
}

static int serve_one(const char *url)
{
	struct confirm_answer answer = { .magic = CONFIRM_MAGIC,
					 .version = CONFIRM_VERSION };
	uint8_t reply[RUSHMORE_MESSAGE_SIZE];
	struct rushmore_content *content;
	struct confirm_prompt prompt;
	enum rushmore_status status;
	struct window window;
	double began;
	size_t got;

	window_open_secure(&window, ICON_LOCK, "Confirmation", "", 0);
	await_prompt(url);
	began = seconds_now();
	check(rushmore_fetch(window.rm, url, CONFIRM_ITEM, &content),
	      "the prompt");
	check(rushmore_read(content, 0, &prompt, sizeof(prompt), &got),
	      "the prompt");
	if (got != sizeof(prompt) || prompt.magic != CONFIRM_MAGIC ||
	    prompt.version != CONFIRM_VERSION || prompt.text[CONFIRM_MAX_TEXT])
		errx(EXIT_FAILURE,
		     "the prompt is of another version; update this device");

	memcpy(answer.nonce, prompt.nonce, sizeof(answer.nonce));
	crypto_hash_sha256(answer.text_hash, (const uint8_t *)prompt.text,
			   strlen(prompt.text));
	put_prompt(&window, prompt.text, began + prompt.ms_left / 1000.0,
		   &answer);
	status = rushmore_tell(content, &answer, sizeof(answer), reply);
	/* Linux chooses the words of a network's error, so they stay off the overlay. */
	if (status)
		warnx("%s", explain(status));
	show_outcome(
		&window, answer.choice,
		status ?
			"The service did not reply. Check with whoever asked." :
		reply[0] ? NULL :
			   "It came too late.");
	rushmore_remove(window.surface);
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	static const struct option known[] = {
		{ "from", required_argument, NULL, 'f' },
		{ "once", no_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	char *child[] = { argv[0], "--once", "--from", NULL, NULL },
	     **url = &child[3];
	bool once = false;
	int letter, ended;
	pid_t pid;

	while ((letter = getopt_long(argc, argv, "h", known, NULL)) != -1) {
		if (letter == 'f')
			*url = optarg;
		else if (letter == 'o')
			once = true;
		else
			exit_with_usage(usage, letter == 'h');
	}
	if (!*url || optind != argc)
		exit_with_usage(usage, false);
	if (once)
		return serve_one(*url);
	for (;;) {
		await_prompt(*url);
		if (posix_spawn(&pid, "/proc/self/exe", NULL, NULL, child,
				NULL) ||
		    waitpid(pid, &ended, 0) < 0 || ended)
			sleep(RETRY_SECONDS);
	}
}
