"""The four apps with sample content: `make demo-NAME`, `make run APP=NAME`, and their tests."""
