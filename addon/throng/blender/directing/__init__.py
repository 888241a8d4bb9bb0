"""Directing a shot: heroes and their marks, the user's objects as obstacles, and the camera's view."""
