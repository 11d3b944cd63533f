// SPDX-License-Identifier: BSD-2-Clause
/* Debian's builds of OpenSSL and libsodium, each opening one message. */
#include <err.h>
#include <openssl/evp.h>
#include <sodium.h>
#include <stdlib.h>

#include "measure.h"

static uint8_t key[32], nonce[12], tag[16];
static uint8_t *sealed, *plain;
static int size;
static EVP_CIPHER_CTX *context;

static void open_with_openssl(void)
{
	int done;

	if (!EVP_DecryptInit_ex(context, NULL, NULL, key, nonce) ||
	    !EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, sizeof(tag),
				 tag) ||
	    !EVP_DecryptUpdate(context, plain, &done, sealed, size) ||
	    !EVP_DecryptFinal_ex(context, plain + done, &done))
		errx(1, "OpenSSL refused the message");
}

static void open_with_libsodium(void)
{
	if (crypto_aead_chacha20poly1305_ietf_decrypt_detached(
		    plain, NULL, sealed, size, tag, NULL, 0, nonce, key))
		errx(1, "libsodium refused the message");
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: BYTES");
	size = number(argv[1]);
	sealed = calloc(1, size);
	plain = calloc(1, size);
	context = EVP_CIPHER_CTX_new();
	if (!sealed || !plain || !context || sodium_init() < 0 ||
	    !EVP_DecryptInit_ex(context, EVP_chacha20_poly1305(), NULL, NULL,
				NULL))
		errx(1, "cannot set the libraries up");

	crypto_aead_chacha20poly1305_ietf_encrypt_detached(
		sealed, tag, NULL, plain, size, NULL, 0, NULL, nonce, key);
	report("openssl", cost_of(open_with_openssl, 1));
	report("libsodium", cost_of(open_with_libsodium, 1));
	return 0;
}
