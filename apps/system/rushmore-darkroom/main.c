// SPDX-License-Identifier: BSD-2-Clause
/* Serves Darkroom over HTTP. docs/darkroom.md lists the routes. */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <event2/listener.h>
#include <getopt.h>
#include <rushmore/admin.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon.h"

#define SHIPPED "/usr/share/darkroom"
#define IDLE_SECONDS 120

static const char usage[] =
	"usage: rushmore-darkroom [--listen ADDRESS] [--port PORT] [--folder DIR] [--quota MIB]\n"
	"\n"
	"Has clients' encrypted pictures processed in the secure world's sandbox.\n"
	"\n"
	"--listen  an IPv4 address (default: 127.0.0.1)\n"
	"--port    (default: 8710)\n"
	"--folder  where items and added transforms are kept (default: /mnt/darkroom)\n"
	"--quota   the most that those items may take (default: 256)\n";

int refuse(struct exchange *x, int code, const char *format, ...)
{
	va_list arguments;

	evbuffer_drain(x->answer, SIZE_MAX);
	va_start(arguments, format);
	evbuffer_add_vprintf(x->answer, format, arguments);
	va_end(arguments);
	return code;
}

static int identify(struct exchange *x)
{
	evbuffer_add(x->answer, &x->daemon->engine.identity,
		     sizeof(struct darkroom_identity));
	return HTTP_OK;
}

static const struct route {
	enum evhttp_cmd_type method;
	const char *path; /* a name follows a slash at its end */
	int (*serve)(struct exchange *x);
} routes[] = {
	{ EVHTTP_REQ_GET, "/v1/identity", identify },
	{ EVHTTP_REQ_PUT, "/v1/items/", items_put },
	{ EVHTTP_REQ_GET, "/v1/items/", items_get },
	{ EVHTTP_REQ_DELETE, "/v1/items/", items_delete },
	{ EVHTTP_REQ_POST, "/v1/items/", items_run },
	{ EVHTTP_REQ_GET, "/v1/transforms", transforms_list },
	{ EVHTTP_REQ_POST, "/v1/load", transforms_load },
	{ EVHTTP_REQ_POST, "/v1/unload", transforms_unload },
};

static bool read_number(const char *text, unsigned long most,
			unsigned long *number)
{
	char *end;

	*number = strtoul(text, &end, 10);
	return *text >= '0' && *text <= '9' && !*end && *number <= most;
}

static int route(struct exchange *x)
{
	const struct evhttp_uri *uri =
		evhttp_request_get_evhttp_uri(x->request);
	const char *path = evhttp_uri_get_path(uri),
		   *query = evhttp_uri_get_query(uri);

	if (query && (strncmp(query, "n=", 2) != 0 ||
		      !read_number(query + 2, 1 << 30, &x->number)))
		return refuse(x, HTTP_BADREQUEST,
			      "the only parameter is n, a whole number");
	for (size_t i = 0; path && i < sizeof(routes) / sizeof(*routes); i++) {
		const size_t length = strlen(routes[i].path);

		if (routes[i].method !=
			    evhttp_request_get_command(x->request) ||
		    strncmp(path, routes[i].path, length) != 0 ||
		    (path[length] && path[length - 1] != '/'))
			continue;
		x->name = path + length;
		return routes[i].serve(x);
	}
	return refuse(x, HTTP_NOTFOUND, "Darkroom has no such route");
}

static void serve(struct evhttp_request *request, void *daemon)
{
	struct exchange x = {
		daemon, request, evhttp_request_get_input_buffer(request),
		.answer = evhttp_request_get_output_buffer(request)
	};
	const int code = route(&x);

	evhttp_add_header(evhttp_request_get_output_headers(request),
			  "Content-Type",
			  code < HTTP_BADREQUEST ? "application/octet-stream" :
						   "text/plain");
	evhttp_send_reply(request, code, NULL, NULL);
}

static void listen_on(struct event_base *events, struct daemon *daemon,
		      const char *host, unsigned long port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons(port) };
	struct evhttp *http = evhttp_new(events);
	struct evconnlistener *listener;

	if (inet_pton(AF_INET, host, &address.sin_addr) != 1)
		errx(2, "%s is not an IPv4 address", host);
	listener = evconnlistener_new_bind(
		events, NULL, NULL, LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_EXEC,
		-1, (struct sockaddr *)&address, sizeof(address));
	if (!http || !listener || !evhttp_bind_listener(http, listener))
		err(1, "cannot listen on %s:%lu", host, port);
	evhttp_set_max_headers_size(http, 8192);
	evhttp_set_max_body_size(http, RUSHMORE_MAX_MODULE_SIZE);
	evhttp_set_timeout(http, IDLE_SECONDS);
	evhttp_set_gencb(http, serve, daemon);
}

static void start(struct daemon *daemon, const char *folder)
{
	enum rushmore_status status;

	if ((mkdir(folder, 0700) && errno != EEXIST) || chdir(folder))
		err(1, "%s", folder);
	transforms_load_folder(SHIPPED);
	transforms_load_folder(NULL);
	if ((status = rushmore_connect(&daemon->rm) ?:
			      engine_start(&daemon->engine, daemon->rm)))
		errx(1, "%s: %s", rushmore_status_name(status),
		     rushmore_strerror(status));
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "listen", 1, NULL, 'l' }, { "port", 1, NULL, 'p' },
		{ "folder", 1, NULL, 'f' }, { "quota", 1, NULL, 'q' },
		{ "help", 0, NULL, 'h' },   { 0 }
	};
	const char *host = "127.0.0.1", *folder = "/mnt/darkroom";
	unsigned long port = 8710, quota = 256;
	static struct daemon daemon;
	struct event_base *events;

	for (int option;
	     (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		if (option == 'l')
			host = optarg;
		else if (option == 'f')
			folder = optarg;
		else if (option == 'p' &&
			 !read_number(optarg, UINT16_MAX, &port))
			errx(2, "%s is not a port", optarg);
		else if (option == 'q' && !read_number(optarg, 1 << 24, &quota))
			errx(2, "%s is not a number of MiB", optarg);
		else if (option == 'h' || option == '?')
			return fputs(usage, option == 'h' ? stdout : stderr),
			       option == 'h' ? 0 : 2;
	}
	if (optind < argc)
		errx(2, "%s is not an option; see --help", argv[optind]);
	daemon.quota = (unsigned long long)quota << 20;
	signal(SIGPIPE, SIG_IGN);
	start(&daemon, folder);
	if (!(events = event_base_new()) ||
	    !(daemon.hiding = evtimer_new(events, items_hide, &daemon)))
		errx(1, "out of memory");
	listen_on(events, &daemon, host, port);
	dprintf(STDOUT_FILENO, "listening on http://%s:%lu\n", host, port);
	return event_base_dispatch(events) < 0;
}
