"""The regression models that the engine blends. They know nothing of causes."""
