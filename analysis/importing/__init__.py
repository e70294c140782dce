"""Results collected elsewhere: from a file to the table of judgments. Needs no Django, nor the model engine."""
