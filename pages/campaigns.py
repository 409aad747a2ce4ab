"""Two teams claim the same sale. Who earned it?"""

from causal_demo.classroom.page.membership import classroom_link
from causal_demo.lessons.campaigns import LESSON, page
from causal_demo.lessons.page import lesson_page
from causal_demo.lessons.tabs import LUCK

lesson_page(
    LESSON,
    {
        "Why": page.why,
        "The logs": page.the_logs,
        "The fix": page.fix,
        "The limits": page.limits,
        LUCK: page.luck,
        "The maths": page.the_maths,
    },
    beside_memo=classroom_link,
)
