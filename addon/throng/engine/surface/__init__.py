"""What a network looks like: paving, markings and street furniture, as one mesh."""
