"""A user's own table: the engine's result in words, pictures, a report and a page.

Its sentences quote the user's column names and labels, so they are plain text and never Markdown.
No cache here is shared between visitors.
"""
