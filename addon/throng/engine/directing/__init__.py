"""What the user directs in a shot, for any system that can heed it: heroes, obstacles and the camera's view."""
