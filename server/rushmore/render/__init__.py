"""From a source to the frames that are sealed: tone, size and caption."""
