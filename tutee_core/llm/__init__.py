"""Language models: `client` asks one narrow questions, and `serve` runs one on this machine."""
