"""Did your campaign work, and whom should you contact next?"""

from causal_demo.tools.your_data.page.steps import your_data_page

your_data_page()
