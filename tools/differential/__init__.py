"""Sends the same requests to Tenet and to another registry, and reports what differs."""
