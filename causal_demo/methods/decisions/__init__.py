"""From effects to whom to treat, with what, and what that would earn."""
