"""Scripts that build and set up Tutee. They use only the standard library."""
