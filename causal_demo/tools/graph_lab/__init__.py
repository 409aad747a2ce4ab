"""The graph lab: any causal story, an adjustment to try on it, and what comes of that."""
