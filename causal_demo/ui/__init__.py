"""Controls, the page frame and the server. Only this package imports Streamlit."""
