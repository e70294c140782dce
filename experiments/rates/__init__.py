"""Limits of rate, for sign-ins, mail and starts."""
