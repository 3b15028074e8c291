"""What is drawn on the display and in a terminal."""
