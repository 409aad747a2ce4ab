"""Tables in, pictures out. Charts know the palette and nothing of Streamlit."""
