"""What people use on questions of their own: the graph lab, the planner and their data."""
