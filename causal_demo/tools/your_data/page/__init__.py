"""The steps of the page on which an analyst brings a table."""
