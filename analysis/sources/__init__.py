"""Where an experiment's judgments come from: its survey, or an imported file."""
