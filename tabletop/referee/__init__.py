"""The referee: state and a command in, events and one view out. It has no clock, disk or device."""
