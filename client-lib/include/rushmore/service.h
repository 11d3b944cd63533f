/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Content from a service (`rushmore serve`), which releases it only to an
 * attested app on an enrolled device, and only for a time.
 *
 *	status = rushmore_fetch(rm, "http://10.0.2.2:8700", "scan", &scan);
 *	if (!status)
 *		status = rushmore_show(scan, NULL, &surface);
 *	if (!status)
 *		status = rushmore_send_receipt(scan);
 *
 * A URL is http://HOST[:PORT][/PATH]. HOST is an IPv4 address, an IPv6 address
 * in brackets, or a name. A static app finds names only in /etc/hosts, since the
 * system's resolver loads code. A redirect is E_REFUSED. There is no TLS, because
 * the secure world and the service protect what they exchange from Linux as
 * well as the network.
 *
 * Each call blocks, and gives up after 60 seconds of silence. After
 * E_BAD_URL, E_NETWORK, E_REFUSED or E_TOO_LARGE, rushmore_service_error() has
 * the cause.
 */
#ifndef RUSHMORE_SERVICE_H
#define RUSHMORE_SERVICE_H

#include <rushmore.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RUSHMORE_MAX_ITEM_ID 63
#define RUSHMORE_MAX_ITEM_SIZE (16ULL << 30)
#define RUSHMORE_MAX_REPLY 4096

/*
 * Gets an item and its grant, as content to use and close like any other. The
 * sealed item is kept in a nameless file in $TMPDIR, or /tmp. If that has no
 * room for it, the call fails with E_TOO_LARGE before the download.
 *
 * The grant's time runs from this call. When it ends, the secure world wipes
 * the key and takes the item's surfaces off the panel. Showing or seeking it
 * then fails with E_EXPIRED; the app still removes the surfaces and closes the
 * content. Fetching an item that is still open puts it and its surfaces under
 * the new grant, so send the old one's receipt first.
 */
enum rushmore_status rushmore_fetch(struct rushmore *rm, const char *url,
				    const char *item,
				    struct rushmore_content **content);

/*
 * By the secure world's timer. Zero once the grant has ended, and negative for
 * content whose embedded grant never ends.
 */
double rushmore_seconds_left(const struct rushmore_content *content);

/*
 * Has the secure world sign what the panel has shown of fetched content so far,
 * and sends that to its service, which logs it if it has news. It works after
 * the grant has ended, and may be repeated. E_NOT_SHOWN if no frame has reached
 * the panel.
 *
 * From this call on, the library sends a last receipt by itself when the grant
 * ends or the content is gone, and rushmore_disconnect() waits for that.
 */
enum rushmore_status rushmore_send_receipt(struct rushmore_content *content);

#define RUSHMORE_MESSAGE_SIZE 80

/*
 * Sends the service one message about the content that this process fetched last, and gets
 * its reply, over the link that brought the content. The message is padded with zeros. The
 * device signs it, and Linux can read none of it. Linux can read the reply, but can change
 * neither. The app must be shielded, and the item one that the service listens for.
 *
 * E_NO_HANDSHAKE if something else has been fetched since, or a message has been sent.
 */
enum rushmore_status rushmore_tell(struct rushmore_content *content,
				   const void *message, size_t size,
				   uint8_t reply[RUSHMORE_MESSAGE_SIZE]);

/*
 * Waits up to half a minute for the service to have a prompt for this device, and says
 * whether it has. That is a hint, which anyone could forge.
 */
enum rushmore_status rushmore_await_prompt(const char *url, bool *is_waiting);

struct rushmore_reply {
	int http_status; /* 0 if there was no reply */
	size_t size;
	char body[RUSHMORE_MAX_REPLY + 1]; /* a NUL follows it */
};

/*
 * A plain HTTP POST to `url` followed by `path`, such as "/v1/orders". Linux
 * can read and change both directions. A status outside 200 to 299 is
 * E_REFUSED, and still fills in the reply.
 */
enum rushmore_status rushmore_post(const char *url, const char *path,
				   const char *content_type, const void *body,
				   size_t size, struct rushmore_reply *reply);

/* One printable line about this thread's last call here, or "". */
const char *rushmore_service_error(void);

/* An image that the service says this device should install. */
struct rushmore_offer {
	uint32_t version; /* 0 if there is none */
	size_t size;
	uint8_t hash[32]; /* its SHA-256 */
};

/*
 * Gives the secure world the service's keyring, revocation list and time, and gives the
 * service the device's report. rushmore_fetch() does this itself when it must. The secure
 * world has checked the offer's signature. The program need not be signed.
 */
enum rushmore_status rushmore_sync_device(const char *url,
					  struct rushmore_offer *offer);
/* Fills `offer->size` bytes. Check their hash before you install them. */
enum rushmore_status rushmore_download_image(const char *url,
					     const struct rushmore_offer *offer,
					     void *image);

#ifdef __cplusplus
}
#endif

#endif
