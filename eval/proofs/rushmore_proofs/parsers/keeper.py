"""The keeper's parsers, each from its errand to its answer."""

from ..proof import Bug
from .c_proof import CProof, loop

FETCH, GRANTS, HEADER, LAUNCH, MANIFEST, RECEIPT, TASKS, TRUST = (
    f"sandbox/keeper/{name}.c"
    for name in ("fetch", "grants", "header", "launch", "manifest", "receipt", "tasks", "trust")
)
HPKE, NOISE, SIGNED, STORE, UPDATES = (
    f"trust/{name}.c" for name in ("hpke", "noise", "signed", "store", "updates")
)
KEEPER = (FETCH, GRANTS, HEADER, LAUNCH, MANIFEST, RECEIPT, TASKS, TRUST, HPKE, NOISE)
INSTANCE = ("keeper", "primitives", "signer")
RECORD = ("record", "primitives", "signer")
RECORD_STAND_INS = {"memcpy": "copy_to_record", "memcmp": "compare_roughly"}
EACH_KEY = loop(
    UPDATES,
    "i < keyring->key_count; i++)",
    "i",
    "i <= keyring->key_count && (any_index >= i || keys[any_index].generation != UINT32_MAX)",
)

PROOFS = (
    CProof(
        "keeper/header",
        (HEADER,),
        (
            Bug(HEADER, "header->slice_count &&", "", "division by zero"),
            Bug(HEADER, "FRAME_SIZE)", "FRAME_SIZE + 4096)", "header_is_in_range"),
        ),
    ),
    CProof(
        "keeper/manifest",
        KEEPER,
        (
            Bug(LAUNCH, "load_bias <= limit - end", "load_bias + end <= limit", "end <= (shielded"),
            Bug(MANIFEST, "> RM_MANIFEST_MAX_SEGMENTS", "> 7", "manifest_adds_up"),
        ),
        INSTANCE,
        turns=33,
    ),
    CProof(
        "keeper/grant",
        KEEPER,
        (
            Bug(
                GRANTS, "{ .kind = TR_CONTENT,", "{ .kind = TR_CONTENT, .signer = 1,", "is_vouched"
            ),
            Bug(HPKE, "uint32_t nonce[8];", "uint32_t nonce[3];", "may write digest"),
        ),
        INSTANCE,
        turns=273,
    ),
    CProof(
        "keeper/module",
        KEEPER,
        (Bug(GRANTS, "device < RM_DEVICES", "device <= RM_DEVICES", "device < RM_DEVICES"),),
        INSTANCE,
    ),
    CProof(
        "keeper/link",
        KEEPER,
        (
            Bug(
                FETCH,
                "if (!RM_DEFENDS(service_certificate))",
                "if (handshake->signer)",
                "is_certified",
            ),
            Bug(
                NOISE,
                "input[HAL_SHA256_SIZE + LONGEST_FIELD]",
                "input[LONGEST_FIELD]",
                "may write the copy",
            ),
        ),
        INSTANCE,
    ),
    CProof(
        "keeper/statements",
        KEEPER,
        (
            Bug(
                TASKS,
                "task->in_size != call->in_size",
                "task->in_size > call->in_size",
                "may write the copy",
            ),
        ),
        INSTANCE,
    ),
    CProof(
        "keeper/voucher",
        (SIGNED,),
        (
            Bug(SIGNED, "|| !RM_DEFENDS(roles)", "|| role == RM_ROLE_CONTENT", "key->role == role"),
            Bug(
                SIGNED,
                "&record->rules[i];",
                "&record->rules[i + 1];",
                "outside object bounds in rule->flags",
            ),
        ),
        ("primitives",),
        (
            loop(SIGNED, "i < record->list.rule_count; i++)", "i"),
            loop(
                SIGNED,
                "uint32_t signer) { for (size_t i = 0; i < record->keyring.key_count; i++)",
                "i",
            ),
            loop(
                SIGNED,
                "*signature) { for (size_t i = 0; i < record->keyring.key_count; i++)",
                "i, verified_by",
                "!verified_by",
            ),
        ),
        turns=49,
    ),
    CProof(
        "keeper/updates",
        (),
        (
            Bug(UPDATES, "keyring->key_count > RM_MAX_KEYS ||", "", "stays in its field"),
            Bug(
                UPDATES,
                "size != RM_POLICY_SIZE(",
                "size > RM_POLICY_SIZE(",
                "list_is_sound: dereference",
            ),
            Bug(UPDATES, "keyring->serial < next->keyring.serial", "false", "keyring.serial >="),
        ),
        RECORD,
        (EACH_KEY, loop(UPDATES, "i < list->rule_count; i++)", "i")),
        RECORD_STAND_INS,
    ),
    CProof(
        "keeper/boot",
        (UPDATES,),
        (
            Bug(
                UPDATES,
                "(uint64_t)boot->keyring_size +",
                "boot->keyring_size +",
                "keyring_is_sound: dereference",
            ),
        ),
        RECORD,
        (EACH_KEY,),
        {**RECORD_STAND_INS, "list_is_sound": "list_as_proved"},
    ),
    CProof(
        "keeper/flash",
        (STORE,),
        (
            Bug(STORE, "size > sizeof(*record)", "size > RM_FLASH_SLOT_SIZE", "may write bytes"),
            Bug(STORE, "(state->slot + 1) % RM_FLASH_SLOTS", "state->slot + 1", "is_in_slots"),
        ),
        ("primitives",),
        (
            loop(STORE, "n < RM_FLASH_SLOTS; n++)", "n, heads, floor, sequence, state->slot"),
            loop(STORE, "!is_ours; age++)", "age, is_ours, __CPROVER_object_whole(state)"),
            loop(STORE, "done += RM_FLASH_SECTOR)", "done, ok", "done % RM_FLASH_SECTOR == 0"),
        ),
        {"memcpy": "copy_roughly", "memcmp": "compare_roughly"},
    ),
)
