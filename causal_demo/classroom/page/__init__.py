"""The classroom's parts that draw with Streamlit."""
