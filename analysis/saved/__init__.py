"""An experiment's saved recipes: what they can name, and checking, saving and describing them."""
