"""The web console. Start at `console.py`; `server.py` serves it, and `static/` is the page."""
