"""Map files into a scene."""
