"""Sign-in by a shuffled keypad or grid of pictures. docs/apps.md is the manual."""
