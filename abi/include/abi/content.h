/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Sealed content and its grant, little-endian, with no padding. A file is:
 *
 *	struct rm_content_header	64 bytes
 *	struct rm_grant			272 bytes, all zero if there is none
 *	frame 0, frame 1, ...		rm_sealed_frame_size() bytes each
 *
 * and nothing more, unless a study follows (study.h). The content's *digest* is the SHA-256 of its header.
 * Nothing else depends on the grant, so content is sealed once and granted to
 * each device later. Every sealing draws a fresh 32-byte content key and salt.
 *
 * A plain frame is its rows, top first, with no padding between them. It is
 * cut into stripes of RM_STRIPE_SIZE bytes, without regard to rows; the last
 * may be shorter, and is never empty. A sealed frame is its sealed stripes in
 * order, and a sealed stripe is:
 *
 *	struct rm_stripe_label		16 bytes
 *	ciphertext			as long as the plain stripe
 *	tag				16 bytes
 *
 * with	key = the content key
 *	nonce = the label's first 12 bytes (frame, stripe, zero)
 *	associated data = the content's digest || the label (48 bytes)
 */
#ifndef ABI_CONTENT_H
#define ABI_CONTENT_H

#include <stddef.h>
#include <stdint.h>

#define RM_CONTENT_MAGIC 0x43534d52 /* "RMSC" */
#define RM_CONTENT_VERSION 1

#define RM_CONTENT_MAX_SIDE 2048
#define RM_CONTENT_MAX_FRAME_SIZE 0x400000 /* plain bytes */
#define RM_CONTENT_MAX_FRAMES 1000000

#define RM_STRIPE_SIZE 32768
#define RM_DIGEST_SIZE 32
#define RM_CONTENT_KEY_SIZE 32
#define RM_NONCE_SIZE 12
#define RM_TAG_SIZE 16

enum rm_cipher_id {
	RM_CIPHER_CHACHA20_POLY1305 = 1, /* RFC 8439 */
	RM_CIPHER_AES_256_GCM = 2, /* NIST SP 800-38D; runs in software */
	RM_CIPHER_AES_256_CCM = 3, /* NIST SP 800-38C; runs on the CAAM */
	/*
	 * Visual cryptography, with RM_FORMAT_PAIRS and nothing else. The
	 * ciphertext is the plain stripe XOR the RFC 8439 ChaCha20 stream of
	 * the key and nonce, from block 0. The tag is zero. Linux draws the
	 * ciphertext, and the overlay draws the stream.
	 */
	RM_CIPHER_VISUAL = 4,
};

enum rm_format {
	/*
	 * A uint16_t: red in bits 15-11, green in 10-5, blue in 4-0. The panel
	 * repeats the top bits: red = r << 3 | r >> 2, green = g << 2 | g >> 4.
	 */
	RM_FORMAT_RGB565 = 1,
	RM_FORMAT_RGB888 = 2, /* three bytes: red, green, blue */
	RM_FORMAT_GREY8 = 3, /* 0 is black */
	RM_FORMAT_GREY16 = 4, /* an unsigned uint16_t; 0 is black */
	/*
	 * One bit for a pixel and the pixel below it; 1 is black. The height
	 * counts the panel's rows and is even. Each of the height / 2 rows is
	 * (width + 7) / 8 bytes, with the leftmost pair in bit 0, and spare
	 * bits zero. A share draws a 1 as black over clear (white, for Linux)
	 * and a 0 as clear over black.
	 */
	RM_FORMAT_PAIRS = 5,
	/* width * height bytes for a service to read. They cannot be shown. */
	RM_FORMAT_DATA = 6,
	/*
	 * Any file, for an app to read. A frame is RM_FILE_WIDTH by RM_FILE_HEIGHT
	 * bytes, which is one stripe. There are as few as hold it, but at least
	 * one, and zeros fill the last.
	 */
	RM_FORMAT_FILE = 7,
};

#define RM_FILE_WIDTH 256
#define RM_FILE_HEIGHT 128
#define RM_CONTENT_MAX_FILE_SIZE 0x80000000U

/*
 * An app with RM_MANIFEST_READ may have its plain bytes. This is in the digest
 * that every grant names, so no grant can gain it later. Not with RM_FORMAT_PAIRS.
 */
#define RM_CONTENT_READABLE 1

struct rm_content_header {
	uint32_t magic;
	uint16_t version;
	uint8_t cipher;
	uint8_t format;
	uint16_t width, height; /* 1 to RM_CONTENT_MAX_SIDE */
	uint32_t frame_count; /* 1 to RM_CONTENT_MAX_FRAMES */
	/*
	 * The default window of a grey format: low < high, and high <= 255 for
	 * GREY8. Both are zero in other formats. With span = high - low, a
	 * value v, clamped to the window, is shown as the level
	 * ((v - low) * 255 + span / 2) / span, each division rounding down.
	 */
	uint16_t window_low, window_high;
	/*
	 * 1, or for a series of volumes the slices in each: frame
	 * time * slice_count + slice. It divides frame_count.
	 */
	uint32_t slice_count;
	uint32_t file_size; /* of RM_FORMAT_FILE, and otherwise zero */
	uint32_t flags;
	uint8_t salt[32];
};

struct rm_stripe_label {
	uint32_t frame; /* from 0 */
	uint32_t stripe; /* from 0 in each frame */
	uint32_t zero;
	/* How long the frame stays up, alike in its stripes. 0 for a still. */
	uint32_t duration_us;
};

#define RM_GRANT_MAGIC 0x52474d52 /* "RMGR" */
#define RM_GRANT_VERSION 1

/*
 * The content key, for one app on one device.
 *
 * encapsulated, wrapped_key = HPKE SealBase (RFC 9180), with
 * DHKEM(X25519, HKDF-SHA256), HKDF-SHA256 and ChaCha20Poly1305 (0x0020, 0x0001,
 * 0x0003), where pkR = `device`, info = the grant's first RM_GRANT_INFO_SIZE
 * bytes, aad is empty and pt = the content key.
 *
 * signature = a content key's Ed25519 signature, whose message is the 32-byte
 * SHA-256 of all that comes before it (trust/signed.h).
 */
struct rm_grant {
	uint32_t magic;
	uint16_t version;
	uint16_t one;
	uint32_t
		expires; /* by the device's clock (abi/trust.h), or 0 for never */
	uint8_t zero[20];
	uint8_t content[RM_DIGEST_SIZE];
	uint8_t device[32]; /* its X25519 public key */
	char app[32]; /* as in the manifest, padded with NULs */
	uint8_t encapsulated[32];
	uint8_t wrapped_key[RM_CONTENT_KEY_SIZE + RM_TAG_SIZE];
	uint8_t signature[64];
};

#define RM_GRANT_INFO_SIZE offsetof(struct rm_grant, encapsulated)

/* All that comes before the frames. */
struct rm_content_preamble {
	struct rm_content_header header;
	struct rm_grant grant;
};

_Static_assert(sizeof(struct rm_content_header) == 64, "no padding");
_Static_assert(sizeof(struct rm_stripe_label) == 16, "no padding");
_Static_assert(sizeof(struct rm_grant) == 272, "no padding");
_Static_assert(RM_GRANT_INFO_SIZE == 128, "no padding");

#define RM_STRIPE_OVERHEAD (sizeof(struct rm_stripe_label) + RM_TAG_SIZE)
#define RM_SEALED_STRIPE_SIZE (RM_STRIPE_SIZE + RM_STRIPE_OVERHEAD)
#define RM_MAX_STRIPES (RM_CONTENT_MAX_FRAME_SIZE / RM_STRIPE_SIZE)

/* Zero if the format is unknown. */
static inline size_t rm_row_size(unsigned int format, size_t width)
{
	switch (format) {
	case RM_FORMAT_RGB888:
		return 3 * width;
	case RM_FORMAT_RGB565:
	case RM_FORMAT_GREY16:
		return 2 * width;
	case RM_FORMAT_GREY8:
	case RM_FORMAT_DATA:
	case RM_FORMAT_FILE:
		return width;
	case RM_FORMAT_PAIRS:
		return (width + 7) / 8;
	default:
		return 0;
	}
}

/* These need a header whose sides are in range. */
static inline size_t rm_frame_size(const struct rm_content_header *header)
{
	size_t rows = header->format == RM_FORMAT_PAIRS ? header->height / 2 :
							  header->height;

	return rows * rm_row_size(header->format, header->width);
}

static inline size_t rm_stripe_count(const struct rm_content_header *header)
{
	return (rm_frame_size(header) + RM_STRIPE_SIZE - 1) / RM_STRIPE_SIZE;
}

static inline size_t rm_stripe_size(const struct rm_content_header *header,
				    size_t stripe)
{
	size_t rest = rm_frame_size(header) - stripe * RM_STRIPE_SIZE;

	return rest < RM_STRIPE_SIZE ? rest : RM_STRIPE_SIZE;
}

static inline size_t
rm_sealed_frame_size(const struct rm_content_header *header)
{
	return rm_frame_size(header) +
	       rm_stripe_count(header) * RM_STRIPE_OVERHEAD;
}

#endif
