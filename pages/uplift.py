"""Whom should the campaign contact?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.tabs import LUCK
from causal_demo.lessons.uplift import LESSON, page

lesson_page(
    LESSON,
    {
        "Why": page.why,
        "The fix": page.fix,
        "The score": page.scoring,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
)
