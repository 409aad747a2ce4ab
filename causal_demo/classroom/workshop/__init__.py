"""The uplift lesson as a decision: a room picks a policy, with the host's own numbers."""
