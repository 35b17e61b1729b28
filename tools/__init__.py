"""Programs and helpers for testing and measuring a registry."""
