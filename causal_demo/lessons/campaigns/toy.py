"""Four users in two universes, and the A/B test that sees half of each."""

from itertools import combinations
from statistics import mean

from causal_demo.words import money

# What each user spends with a discount, and without.
SPEND = ((40, 32), (20, 18), (35, 28), (25, 22))


def lift(treated: tuple[int, ...]) -> float:
    """What a test finds when these users get the discount."""
    left_alone = [without for user, (_, without) in enumerate(SPEND) if user not in treated]
    return mean(SPEND[user][0] for user in treated) - mean(left_alone)


def table(treated: tuple[int, ...] | None = None) -> str:
    """Both universes in Markdown; or only what a test that treats these users can see."""
    cells = [
        [v if treated is None or (user in treated) != side else None for side, v in enumerate(pair)]
        for user, pair in enumerate(SPEND)
    ]
    lines = ["| | Discount | None |", "|---|--:|--:|"]
    for user, row in enumerate(cells, start=1):
        lines.append(f"| User {user} | {' | '.join(money(v) if v else '?' for v in row)} |")
    averages = (money(mean(filter(None, column))) for column in zip(*cells, strict=True))
    return "\n".join([*lines, f"| **Average** | **{'** | **'.join(averages)}** |"])


def universes_sentence() -> str:
    given, withheld = (sum(column) for column in zip(*SPEND, strict=True))
    return (
        f"Four users spend {money(given)} with a discount and {money(withheld)} without. Nothing "
        f"else differs, so the discount is worth **{money((given - withheld) / len(SPEND))} each**."
    )


def lottery_sentence() -> str:
    lifts = [lift(pair) for pair in combinations(range(len(SPEND)), 2)]
    return (
        f"We see each user in one universe only, so a lottery picks which. Its {len(lifts)} "
        f"possible draws give from {money(min(lifts), 2)} to {money(max(lifts), 2)}, and "
        f"**{money(mean(lifts))} on average**."
    )
