"""The driver for an SO-101 arm. Start at `driver`."""
