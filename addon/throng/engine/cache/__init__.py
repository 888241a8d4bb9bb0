"""A bake on disk: frames and their manifest."""
