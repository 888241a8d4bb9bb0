"""Making a bake loop: simulate on past its end, and fold what happens onto one loop's length."""
