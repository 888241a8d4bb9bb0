"""Road vehicles. docs/traffic.md describes the model."""
