"""The trained weights and the code that trains them."""
