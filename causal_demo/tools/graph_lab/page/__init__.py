"""The graph lab's parts that draw with Streamlit."""
