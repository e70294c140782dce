"""Formulas as text. Web processes read and write them, so nothing here loads the model engine."""
