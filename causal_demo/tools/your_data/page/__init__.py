"""The steps of the page on which an analyst brings her own table."""
