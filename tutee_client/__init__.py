"""Talk to a running Tutee from Python."""
