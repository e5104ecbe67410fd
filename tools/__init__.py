"""Scripts that build and set up Tutee."""
