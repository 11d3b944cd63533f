"""`make image`: the signed card, the checks of a release, and its bill of materials."""
