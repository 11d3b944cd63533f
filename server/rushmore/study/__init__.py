"""A study, as abi/include/abi/study.h defines it: full resolution, for a viewer to paint."""
