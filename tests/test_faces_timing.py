"""Linux can time a call, so `faces` must take as long over one name as over any other."""

from rushmore import api
from rushmore.faces import table
from rushmore.faces.people import Person
from rushmore_bench import profile
from rushmore_bench.rig import booted
from rushmore_board import paths
from rushmore_board.runner.options import Options

NAMES = ["Al", "Zoë Lefèvre-Łukasiewicz", "iiiiiiii", "ÀÉÎÕÜçşţíïßÆøĐœ", "W" * 24]
REPEATS = 7


def test_a_label_takes_the_same_instructions_for_every_name_and_for_none(tmp_path):
    people = [Person(1, f"id-{n}", name, name[::-1][: 3 * n]) for n, name in enumerate(NAMES)]
    with booted(Options()) as rig:
        to = api.recipient(api.Deployment(rig.build.deployment.folder))
        api.seal_data(table.pack(people, 24, []).data, tmp_path / "table.rsm", to)
        ids = [person.id for person in people] + ["nobody"]
        rig.run(paths.GUEST / "every-call", tmp_path / "table.rsm", *ids)
        counts = [
            sum(b.instructions for b in window.blocks if profile.level_of(b, rig.build) == "secure")
            for window in rig.windows
        ]
    # Linux's tick adds to some of the repeats, as does the first flip.
    least = [min(counts[start : start + REPEATS]) for start in range(0, len(counts), REPEATS)]
    print(least)
    assert least == [least[0]] * len(ids) and least[0] > 100_000
