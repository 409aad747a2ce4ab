"""The model scores 0.9, so why did the money not come?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.hidden_confounder import LESSON, page
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.tabs import LUCK

lesson_page(
    LESSON,
    {
        "Why": page.why,
        "The fix": page.fix,
        "The score": page.score,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
)
