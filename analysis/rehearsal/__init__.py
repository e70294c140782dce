"""Simulated people and their answers, on which results are rehearsed before opening. Nothing here is ever stored."""
