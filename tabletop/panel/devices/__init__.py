"""The drivers: pins, I2C, the number pad and the keyboard."""
