"""Proves, on a linked executable, that its gate lets nothing out but the declared output."""

from rushmore_gatecheck.executable import check_executable
from rushmore_gatecheck.findings import Finding, Kind
from rushmore_gatecheck.walk import check_gate

__all__ = ["Finding", "Kind", "check_executable", "check_gate"]
