"""Controls and scenes that follow a drag."""
