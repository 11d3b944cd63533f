"""The content service. docs/service.md is its manual, and docs/protocol.md its wire formats."""
