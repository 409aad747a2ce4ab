"""One folder for each lesson, and beside them what all lessons are made of."""
