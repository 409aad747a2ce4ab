"""Who should get which coupon?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.coupons import LESSON, page
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.tabs import LUCK

page.let_cells_be_picked()
lesson_page(
    LESSON,
    {
        "Why": page.why,
        "The fix": page.fix,
        "When it helps": page.when_it_helps,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
    slow_tabs=["When it helps", LUCK],
)
