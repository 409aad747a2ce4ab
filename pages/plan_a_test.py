"""What would a holdout cost us?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.tabs import LUCK
from causal_demo.tools.plan_a_test import PLAN, page

lesson_page(
    PLAN,
    {
        "Cost": page.cost,
        "Size": page.size,
        "Duration": page.duration,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
)
