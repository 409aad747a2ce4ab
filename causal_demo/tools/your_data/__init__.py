"""An analyst's own table: her question, what is found, and the words for it.

The page, the command and the report all draw on this package. Its sentences quote her column
names and labels, so they are plain text and never Markdown. No cache here is shared.
"""
