"""Did your campaign work, and whom should you contact next?"""

from causal_demo.ui.your_data.steps import your_data_page

your_data_page()
