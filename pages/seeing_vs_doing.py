"""Will more marketing raise sales?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.seeing_vs_doing import LESSON, page
from causal_demo.lessons.tabs import LUCK

lesson_page(
    LESSON,
    {
        "Why": page.why,
        "The fix": page.fix,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
)
