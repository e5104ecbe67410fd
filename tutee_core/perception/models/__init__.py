"""Detectors and mask models. `interface` says what each offers, and `loading` picks one."""
