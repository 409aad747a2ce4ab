"""One module for each way of finding out what an action did."""
