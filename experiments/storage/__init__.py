"""Saving designs and recordings, and changing what is saved."""
