"""The web console. Start at `console`; `server` serves it, and `static/` is the page."""
