"""Traffic as the user directs it: keyframes, heroes, obstacles, and dead ends that the camera sees."""
