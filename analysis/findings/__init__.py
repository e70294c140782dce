"""A finished job's result, with what the experiment adds to it for pages, downloads and archives."""
