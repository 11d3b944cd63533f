"""Confirmations: a person's answer on a device's panel, which a server can believe.

The function that asks is `rushmore.service.admin.Admin.confirm`.
"""

from rushmore.confirm.evidence import Confirmation, verify

__all__ = ["Confirmation", "verify"]
