"""The least and the most that settings may be. Panels, presets and the API all take them from the engine."""

Limit = tuple[float, float]
Limits = dict[str, Limit]
