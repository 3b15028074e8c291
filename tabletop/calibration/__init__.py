"""Setting up the camera over a table: measuring the mount, the advice, and the file that keeps the result."""
