"""Catches a misspelt --app, which would otherwise show only as a refusal on the device."""

import difflib
import sys
from argparse import Namespace

from rushmore.names import VIEWERS


def warn_if_unknown(arguments: Namespace) -> None:
    """Only a warning, since the app may be signed later, or in another copy of the folder."""
    app = getattr(arguments, "app", None)
    if app in (None, *VIEWERS, arguments.default_app) or getattr(arguments, "undo", False):
        return
    from rushmore.deployment import Deployment

    signed = Deployment(arguments.deployment).signed_apps()
    if app in signed:
        return
    by_lower_case = {name.lower(): name for name in (*VIEWERS, *signed)}
    nearest = difflib.get_close_matches(app.lower(), by_lower_case, n=1)
    advice = f"did you mean {by_lower_case[nearest[0]]}?" if nearest else "check the name"
    print(
        f"rushmore: warning: this deployment has no record of an app named {app}; {advice}",
        file=sys.stderr,
    )
