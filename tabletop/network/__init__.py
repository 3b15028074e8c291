"""The installed box's Wi-Fi: its own hotspot when no known network is near, and joining a home network."""
