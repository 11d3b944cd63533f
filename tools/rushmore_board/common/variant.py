"""Which build: the modes and profiles."""

from dataclasses import dataclass

from .errors import BuildError

MODES = ("authenticated", "unauthenticated", "rehash")
PROFILES = ("dev", "mutant", "release", "xtest")


@dataclass(frozen=True)
class Variant:
    """A mode and a profile."""

    mode: str = MODES[0]
    profile: str = PROFILES[0]

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise BuildError(f"there is no mode '{self.mode}'; use one of {', '.join(MODES)}")
        if self.profile not in PROFILES:
            choices = ", ".join(PROFILES)
            raise BuildError(f"there is no profile '{self.profile}'; use one of {choices}")

    @property
    def name(self) -> str:
        """As it appears in out/ and in the cache."""
        return f"{self.mode}-{self.profile}"

    @property
    def guarded(self) -> bool:
        """Whether the monitor guards the kernel."""
        return self.mode != "unauthenticated"

    @property
    def release(self) -> bool:
        """Whether it is built for deployment."""
        return self.profile == "release"
