"""The owner's rules, in LTL. `book` keeps them, `conduct` plans by them, `warden` enforces them."""
