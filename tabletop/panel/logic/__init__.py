"""What each key means: presses in, commands out, with no clock or device."""
