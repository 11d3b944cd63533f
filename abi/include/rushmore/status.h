/* SPDX-License-Identifier: BSD-2-Clause */
/* Every result that an app can get. A number never changes its meaning. */
#ifndef RUSHMORE_STATUS_H
#define RUSHMORE_STATUS_H

/* clang-format off */
#define RUSHMORE_STATUS_TABLE(X) \
	X(0, OK, "success") \
	/* 1-19: why a process has no session */ \
	X(1, E_NOT_ATTESTED, "this process is not attested") \
	X(2, E_UNSIGNED, "the app has no manifest; sign it with rushmore sign-app") \
	X(3, E_BAD_MANIFEST, "the app's manifest is malformed or of a newer version") \
	X(4, E_BAD_SIGNATURE, "the signature is not from this device's deployment, or from a key of it that the device knows") \
	X(5, E_CODE_CHANGED, "a code or read-only page differs from the signed app") \
	X(6, E_DATA_CHANGED, "the initial data differs from the signed app") \
	X(7, E_FOREIGN_CODE, "the process ran code that is not in its manifest") \
	X(8, E_CONTEXT_CHANGED, "the kernel changed where or how a thread resumes") \
	X(9, E_REVOKED, "the app, module or content has been revoked") \
	X(10, E_TOO_OLD, "the version is below the deployment's minimum, a loaded module's or the running image's") \
	X(11, E_FORBIDDEN_CODE, "the app's code holds a write to an MMU register") \
	X(12, E_TOO_MANY_APPS, "too many attested apps or pages; end one and retry") \
	X(13, E_TOO_MANY_THREADS, "the app has too many threads") \
	X(14, E_SHIELD_FULL, "the secure memory for shielded apps ran out; use less, or end another app") \
	X(15, E_KERNEL_LIED, "the kernel gave a shielded app an answer that cannot be true") \
	X(16, E_READ_ENDED, "a grant under which the app had read has ended") \
	X(17, E_DISMISSED, "the user cleared the overlay, by holding three fingers on the panel") \
	X(18, E_KEY_REVOKED, "the key that signed it has been revoked") \
	X(19, E_KEY_EXPIRED, "the key that signed it has expired; run rushmore keys renew, and sync the device") \
	/* 20-39: the channel */ \
	X(20, E_BAD_MAC, "the request's MAC is wrong") \
	X(21, E_REPLAY, "the request's counter was already used, or is too old") \
	X(22, E_BAD_REPLY, "the reply is not from the secure world") \
	X(23, E_BAD_REQUEST, "the request is malformed") \
	X(24, E_NO_DEVICE, "cannot reach the secure world through /dev/tee0") \
	X(25, E_NO_SHARED_MEMORY, "the pool shared with the secure world is full") \
	X(26, E_COUNTER_SPENT, "the session has used its last counter; restart the app") \
	X(27, E_BAD_POLICY, "the revocation list or keyring is malformed or of a newer version") \
	X(28, E_STALE_POLICY, "the revocation list or keyring is older than the one in force") \
	X(29, E_INTERNAL, "the secure world ran out of memory, or its hardware failed") \
	X(30, E_NO_MEMORY, "the app ran out of memory") \
	X(31, E_FLASH, "the device's boot flash cannot be written, so nothing has changed") \
	X(32, E_TOO_OFTEN, "the device has taken too many revocation lists of late; try again in ten minutes") \
	X(33, E_BAD_IMAGE, "this is not a whole boot.fit; make one with make image") \
	X(34, E_ON_TRIAL, "the running image has yet to prove good, and the other slot is its way back") \
	/* 40 and up: content and the display */ \
	X(40, E_NO_SERVICE, "no such service, or its module is not loaded") \
	X(41, E_SERVICE_DENIED, "the app's manifest does not list this service; sign it with --service") \
	X(42, E_BAD_COMMAND, "the service has no such command, or its arguments have the wrong size") \
	X(43, E_NOT_SEALED, "this is not sealed content; make it with rushmore seal") \
	X(44, E_UNKNOWN_FORMAT, "the content's version, cipher or pixel format is unknown to this firmware") \
	X(45, E_BAD_SIZE, "the content's width, height or frame count is zero or over the limit") \
	X(46, E_BAD_HEADER, "the content's header is damaged") \
	X(47, E_NO_GRANT, "the content has no grant; get one for this device and app") \
	X(48, E_BAD_GRANT, "the grant is damaged or of a newer version") \
	X(49, E_WRONG_SIGNER, "the grant was changed, or its key is another deployment's, revoked or new to this device") \
	X(50, E_WRONG_CONTENT, "the header was changed, or the grant is for other content") \
	X(51, E_WRONG_DEVICE, "the content is granted to another device; seal it with --device") \
	X(52, E_WRONG_APP, "the content is granted to another app; seal it with --app") \
	X(53, E_TOO_MUCH_OPEN, "the app has too much content open; close some") \
	X(54, E_NOT_OPEN, "the content is not open") \
	X(55, E_NO_FRAME, "the content has no such frame or stripe") \
	X(56, E_TRUNCATED, "the content is cut short; get it again") \
	X(57, E_WRONG_FRAME, "a stripe belongs to another frame") \
	X(58, E_WRONG_STRIPE, "a frame's stripes are out of order") \
	X(59, E_BAD_TAG, "the content was changed after it was sealed; get it again") \
	X(60, E_BUFFER_CHANGED, "the shared buffer changed during the call") \
	X(61, E_INCOMPLETE, "not every stripe of the frame has been decrypted") \
	X(62, E_BUSY, "another call is decrypting into this surface") \
	X(63, E_TOO_MANY_SURFACES, "the app's manifest allows no more surfaces; remove one, or sign it with --surfaces") \
	X(64, E_NO_SURFACE, "no such surface is shown") \
	X(65, E_BAD_POSITION, "no part of the surface would be on the panel") \
	X(66, E_BAD_VIEW, "the zoom, rotation or window is out of range for this content") \
	X(67, E_OUTSIDE_AREA, "the surface would leave the area in the app's manifest") \
	X(68, E_OCCUPIED, "the surface would overlap another app's") \
	X(69, E_SHARE_FULL, "the app's share of secure display memory is full; remove a surface") \
	X(70, E_WRONG_KIND, "this cannot be done with content of this format") \
	X(71, E_BAD_TEXT, "the text is empty, too long, or not UTF-8") \
	X(72, E_FILE, "cannot read the file") \
	X(73, E_BAD_ARGUMENT, "an argument is out of range") \
	X(74, E_CANNOT_DRAW, "only a shielded app that is signed with --draw can show its own pixels") \
	X(75, E_NO_GLYPH, "the font lacks one of the text's characters") \
	X(76, E_CANNOT_READ, "only a shielded app that is signed with --read can have plain bytes") \
	X(77, E_NOT_READABLE, "the content can only be shown; seal it with --readable") \
	X(78, E_BAD_STUDY, "the study is malformed, or of a newer version than this app's library") \
	/* 80-99: the content service */ \
	X(80, E_BAD_URL, "the service's URL or the item's id is malformed") \
	X(81, E_NETWORK, "cannot reach the service, or its answer is cut short or malformed") \
	X(82, E_REFUSED, "the service refused") \
	X(83, E_TOO_LARGE, "the service's answer is over the limit, or there is no room for it") \
	X(84, E_WRONG_SERVICE, "the service's certificate is not from this device's deployment") \
	X(85, E_BAD_HANDSHAKE, "the answer was changed, or is not from the service, or is for another request") \
	X(86, E_NO_HANDSHAKE, "the app has no such request under way; a grant can be used once") \
	X(87, E_EXPIRED, "the grant has ended; fetch or seal the item again") \
	X(88, E_NOT_SHOWN, "nothing was shown under this grant, so there is no receipt") \
	/* 100-119: modules */ \
	X(100, E_BAD_MODULE, "this is not a whole signed module, or is of a newer version; make it with rushmore sign-module") \
	X(101, E_MODULE_CHANGED, "the module was changed after it was signed") \
	X(102, E_MODULE_ELSEWHERE, "the module is encrypted for another device; sign it with --device") \
	X(103, E_MODULES_FULL, "too many modules are loaded or running, or secure memory ran out") \
	X(104, E_MODULE_PINNED, "only a signed request unloads this module; make one with rushmore sign-unload") \
	X(105, E_MODULE_FAULT, "the module made an access or ran an instruction that it may not, and was ended") \
	X(106, E_MODULE_TIMEOUT, "the module ran past its time limit, and was ended") \
	X(107, E_MODULE_ENDED, "the module was unloaded or revoked, or ran out of secure memory") \
	X(108, E_MODULE_BUSY, "the module is serving another call of this app's") \
	X(109, E_MODULE_DENIED, "the module's manifest does not allow this; see rushmore sign-module --help") \
	X(110, E_NO_ENTRY, "the module's manifest lists no such entry point") \
	X(111, E_MODULE_MEMORY, "the call's buffers do not fit in the module; sign it with more --memory") \
	X(112, E_NOT_SAVED, "the module has saved nothing under that name") \
	X(113, E_CALL_OUT, "the module called out, and the app has no handler or has yet to answer") \
	X(114, E_DEVICE_TAKEN, "Linux or another driver has that device") \
	X(115, E_DRIVER, "the driver's device does not answer, or has no such value")
/* clang-format on */

#define RUSHMORE_STATUS_ENUM(number, name, text) RUSHMORE_##name = (number),
enum rushmore_status {
	RUSHMORE_STATUS_TABLE(RUSHMORE_STATUS_ENUM)
};
#undef RUSHMORE_STATUS_ENUM

#endif
