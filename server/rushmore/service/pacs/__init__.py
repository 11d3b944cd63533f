"""Studies from a PACS or a scanner. docs/pacs.md is the manual."""
