"""Notices a node that is lost, starts it again, and keeps what it needs to go on."""
