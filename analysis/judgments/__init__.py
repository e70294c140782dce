"""The one table of judgments that analyses, plans and pilots read, whatever its source. Needs no Django."""
