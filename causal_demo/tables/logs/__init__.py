"""The columns of real logs: IDs, dates and amounts, and the windows that cut them up."""
