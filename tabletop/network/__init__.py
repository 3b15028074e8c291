"""The installed box's Wi-Fi: its own hotspot, when no known network is near or the panel asks for it."""
