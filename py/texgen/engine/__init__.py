"""The one search loop: it founds islands, runs their epochs and migrates between them."""
