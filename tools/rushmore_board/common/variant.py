"""Which build: the modes and profiles."""

from dataclasses import dataclass

from .errors import BuildError

MODES = ("authenticated", "unauthenticated", "rehash")
PROFILES = ("dev", "mutant", "release", "xtest")


@dataclass(frozen=True)
class Variant:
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
        return f"{self.mode}-{self.profile}"

    @property
    def guarded(self) -> bool:
        return self.mode != "unauthenticated"

    @property
    def release(self) -> bool:
        return self.profile == "release"
