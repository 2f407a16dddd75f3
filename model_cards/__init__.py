"""Cards for datasets, models and Spaces, and the upload of all three to the Hub."""
