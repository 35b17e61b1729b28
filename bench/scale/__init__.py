"""The registries that the `scale` scenario grows, and what it asks of each."""
