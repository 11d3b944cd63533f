"""`make run APP=NAME`: the console, with every app ready and one of them running."""

import dataclasses
import os
import shlex

from .. import paths
from ..common.steps import say
from ..runner import console, launch
from ..runner.options import Options
from .stage import APPS, OWN_PICTURES, PIN, USER, stage


def run(options: Options, app: str) -> int:
    """Prepares every app, says how to use each, and opens the console."""
    with stage(launch.prepare(options.variant, options.deployment)) as scene:
        commands = {name: scene.prepare(name) for name in dict.fromkeys([app, *APPS])}
        admin = [os.path.relpath(paths.RUSHMORE), "-d", str(scene.service.deployment.folder)]
        say(f"{USER}'s PIN is {PIN}, and her pictures are: {', '.join(OWN_PICTURES)}.")
        say("Ctrl-C ends an app, and each of these starts one:")
        say("\n".join(f"  {commands[name]}" for name in APPS))
        say("On this machine, these read the service's log and undo a lockout:")
        say(
            "\n".join(
                f"  {shlex.join(admin)} {words}" for words in ("audit", f"unlock-user {USER}")
            )
        )
        put = [*options.put, *scene.put]
        return console.run(dataclasses.replace(options, put=put), typed=commands[app])
