"""What CBMC proves of the code that reads hostile input."""

from ..proof import Bug
from . import keeper, privileged, runtime
from .c_proof import HARNESSES, CProof, loop

HARNESS = f"{HARNESSES}/library.c"
LIBRARY = CProof(
    "library",
    (),
    (
        Bug(f"{HARNESSES}/models/libc.c", "(char)byte)", "0)", "set.bytes[any_index]"),
        *(
            Bug(HARNESS, f"{write}(&listed", f"{write}(&other", "is assignable")
            for write in ("memcpy", "memset", "scramble")
        ),
    ),
    edits=(loop(HARNESS, "turn; turn--)", "turn, listed"),),
)
PROOFS = (LIBRARY, *privileged.PROOFS, *keeper.PROOFS, *runtime.PROOFS)
